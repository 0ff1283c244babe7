#include "hardware/memory/cache_foresight.h"

#include "hardware/memory/far_copies.h"

namespace warpsim {

void CacheForesight::expect_own_fill(const MemoryRequest& fill) const {
  if (fill.note == nullptr || fill.passed_on || !domain_.host_cache.crowded()) return;
  const auto& line = *static_cast<CacheTags::Line*>(fill.note);
  HostLines& soon = domain_.host_cache.soon;
  cache_.tags.foresee_use(line, soon);
  if (fill.data != nullptr) {
    foresee_sectors(cache_.array.data_of(cache_.tags.index_of(line)).bytes.data(), fill.sectors,
                    soon);
  }
}

/// Lines a power of two apart push one another out of the host's caches, so this must come late.
[[gnu::noinline, gnu::flatten]] void CacheForesight::expect_data(
    const MemoryRequest& request) const {
  if (request.timing_only || (cache_.is_private && request.updates())) return;
  const uint8_t* data = nullptr;
  if (!cache_.is_private) {
    data = cache_.memory.find(request);
  } else if (const auto* line = cache_.tags.keyed_line(cache_.set_of(request.line), request.line)) {
    data = cache_.array.data_of(cache_.tags.index_of(*line)).bytes.data();
  }
  if (data == nullptr) return;
  prefetch(data, request.offset());
  prefetch(data, request.offset() + request.length() - 1);
}

[[gnu::flatten]] void CacheForesight::expect_request(const MemoryRequest& request) {
  const size_t set = cache_.set_of(request.line);
  expect_search(set, request.line);
  if (cache_.has_far_copies && request.far) expect_search(set, FarCopies::tag_of(request.line));
  if (request.timing_only) return;
  if (const uint8_t* line = cache_.memory.find(request))
    foresee_sectors(line, request.sectors, domain_.host_cache.soon);
}

void CacheForesight::expect_fill(const MemoryRequest& fill) {
  if (fill.passed_on) return;
  const auto& line = *static_cast<CacheTags::Line*>(fill.note);
  if (cache_.has_far_copies) {
    expect_search(cache_.tags.set_of(line), FarCopies::tag_of(fill.line));
  } else {
    cache_.tags.foresee_use(line, domain_.host_cache.soon);
  }
}

void CacheForesight::expect_search(size_t set, uint64_t tag) {
  cache_.tags.prefetch_set(set);
  searches_.push_back({set, tag});
}

/// What was asked for in an earlier window is gone again.
void CacheForesight::open_window(Cycle /*horizon*/) {
  if (domain_.host_cache.spills_everything()) {
    for (const MemoryRequest& request : cache_.port.waiting())
      cache_.is_private ? expect_own_request(request) : expect_request(request);
  }
  for (const Search& search : searches_) prefetch(cache_.tags.likely_line(search.set, search.tag));
  searches_.clear();
}

}  // namespace warpsim
