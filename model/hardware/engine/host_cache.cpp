#include "hardware/engine/host_cache.h"

namespace warpsim {

void HostCache::open_window(HostCache* next) {
  kept_.fetch_rest();
  ahead_ = next != nullptr && spill_ == Spill::kEverything ? &next->kept_ : &soon;
}

void HostCache::close_window(bool was_busy) {
  soon.restart(0);
  if (!was_busy || spill_ != Spill::kEverything) return;
  kept_.restart(fixed_lines_);
  if (fixed_lines_ == 0) {
    for (const auto object : fixed_) kept_.add(object.data(), object.size());
    kept_.add_items(listers_);
    fixed_lines_ = kept_.size();
  }
  for (const auto& list : listers_) list(kept_);
}

}  // namespace warpsim
