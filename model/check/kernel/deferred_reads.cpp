#include "check/kernel/deferred_reads.h"

#include <utility>

#include "check/memory/race_finder.h"

namespace warpsim {
namespace {

/// The lowest and the highest of the lanes' values.
WARPSIM_VECTORISED std::pair<uint32_t, uint32_t> range_of(const Row& values, LaneMask lanes) {
  uint32_t least = ~0U;
  uint32_t most = 0;
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
    const uint32_t taken = -static_cast<uint32_t>((lanes & kLaneBits[lane]) != 0);
    least = std::min(least, values[lane] | ~taken);
    most = std::max(most, values[lane] & taken);
  }
  return {least, most};
}

}  // namespace

void DeferredReads::start(size_t shared_bytes, size_t room) {
  pages_.assign(divide_up<size_t>(shared_bytes, Shadow::kPageBytes), {});
  reads_.clear();
  room_ = room;
  since_ = 0;
  has_given_up_ = false;
}

void DeferredReads::drop_if_ordered() {
  if (std::exchange(since_, order_.barrier_instant()) == order_.barrier_instant()) return;
  reads_.clear();
  for (PageState& page : pages_) page.is_read = false;
  has_given_up_ = order_.has_absences();
}

bool DeferredReads::defer(const Read& read) {
  drop_if_ordered();
  if (reads_.size() >= room_) enter_all();
  if (has_given_up_) return false;
  const auto [least, most] = range_of(read.offsets, read.lanes);
  bool is_all_written = true;
  for (uint32_t index = least / Shadow::kPageBytes; index <= most / Shadow::kPageBytes; ++index) {
    if (pages_[index].last_write > since_) return false;
    pages_[index].is_read = true;
    is_all_written =
        is_all_written && shadow_.page(uint64_t{index} * Shadow::kPageBytes).is_all_written();
  }
  for (const uint32_t lane : Bits(is_all_written ? 0 : read.lanes)) {
    if (shadow_.page(read.offsets[lane])
            .unwritten(read.offsets[lane] % Shadow::kPageBytes, read.bytes) != 0)
      return false;
  }
  reads_.emplace_back(read).access.instant = log_.tick();
  return true;
}

void DeferredReads::enter_all() {
  drop_if_ordered();
  if (reads_.empty()) return;
  // All that they could clash with is before the barrier.
  const View view;
  std::vector<Clash> none;
  for (const Read& read : reads_) {
    RaceFinder finder(log_, log_.add(read.access), {view, &order_}, none);
    finder.roomy = true;
    for (const uint32_t lane : Bits(read.lanes))
      finder.touch(shadow_.page(read.offsets[lane]), read.offsets[lane] % Shadow::kPageBytes,
                   read.bytes, lane);
  }
  reads_.clear();
  for (PageState& page : pages_) page.is_read = false;
  has_given_up_ = true;
}

}  // namespace warpsim
