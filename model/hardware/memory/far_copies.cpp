#include "hardware/memory/far_copies.h"

#include "execution/sectors.h"

namespace warpsim {

FarCopies::Line* FarCopies::find(const MemoryRequest& request, size_t set, const Line* home) {
  // An update may be waiting on a line that is filling.
  if (!request.far || request.updates() || (home != nullptr && home->filling != 0)) return nullptr;
  Line* copy = tags_.find(set, tag_of(request.line));
  if (copy == nullptr || without(request.sectors, copy->valid) != 0) return nullptr;
  tags_.touch(*copy);
  return copy;
}

[[gnu::noinline, gnu::flatten]] void FarCopies::keep_true(const MemoryRequest& request,
                                                          const Line& home) {
  if (!request.far && !request.updates()) return;
  const size_t set = tags_.set_of(home);
  Line* copy = tags_.find(set, tag_of(request.line));
  if (!request.far) {
    if (copy != nullptr) tags_.forget(*copy);
    return;
  }
  if (copy == nullptr) copy = fills_.replace(set, tag_of(request.line), false);
  if (copy == nullptr) return;
  copy->valid |= request.is_write() ? whole_sectors(request.mask)
                                    : widened(request.sectors, config_.fetch_bytes);
  tags_.touch(*copy);
}

void FarCopies::forget(uint64_t line, size_t set) {
  if (Line* copy = tags_.find(set, tag_of(line))) tags_.forget(*copy);
}

}  // namespace warpsim
