#include "hardware/memory/cache_foresight.h"

#include "hardware/memory/far_copies.h"

namespace warpsim {

void CacheForesight::expect_own_fill(const MemoryRequest& fill, CacheArray& array) const {
  if (fill.note == nullptr || fill.passed_on || !domain_.host_cache.crowded()) return;
  const auto& line = *static_cast<CacheTags::Line*>(fill.note);
  HostLines& soon = domain_.host_cache.soon;
  tags_.foresee_use(line, soon);
  if (fill.data != nullptr)
    foresee_sectors(array.data_of(tags_.index_of(line)).bytes.data(), fill.sectors, soon);
}

[[gnu::flatten]] void CacheForesight::expect_request(const MemoryRequest& request,
                                                     DirectLines& memory) {
  const size_t set = set_of_(request.line);
  expect_search(set, request.line);
  if (has_far_copies_ && request.far) expect_search(set, FarCopies::tag_of(request.line));
  if (request.timing_only) return;
  if (const uint8_t* line = memory.find(request))
    foresee_sectors(line, request.sectors, domain_.host_cache.soon);
}

void CacheForesight::expect_fill(const MemoryRequest& fill) {
  if (fill.passed_on) return;
  const auto& line = *static_cast<CacheTags::Line*>(fill.note);
  if (has_far_copies_) {
    expect_search(tags_.set_of(line), FarCopies::tag_of(fill.line));
  } else {
    tags_.foresee_use(line, domain_.host_cache.soon);
  }
}

void CacheForesight::expect_search(size_t set, uint64_t tag) {
  tags_.prefetch_set(set);
  searches_.push_back({set, tag});
}

void CacheForesight::open_window(Cycle /*horizon*/) {
  for (const Search& search : searches_) prefetch(tags_.likely_line(search.set, search.tag));
  searches_.clear();
}

}  // namespace warpsim
