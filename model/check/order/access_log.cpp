#include "check/order/access_log.h"

#include <algorithm>

#include "support/error.h"

namespace warpsim {

AccessId AccessLog::add(Access access) {
  if (free_.empty() && accesses_.size() >= room_) sweep();
  access.instant = tick();
  if (free_.empty()) {
    accesses_.push_back(access);
    return low_word(accesses_.size() - 1) * kWarpSize;
  }
  const uint32_t number = free_.back();
  free_.pop_back();
  accesses_[number] = access;
  return number * kWarpSize;
}

void AccessLog::sweep() {
  constexpr size_t kMostAccesses = (size_t{1} << 32) / kWarpSize;
  // The log may grow by one access for so much of a sweep's work, which keeps the time linear.
  constexpr size_t kWorkPerAccess = 64;
  std::vector<bool> named(accesses_.size());
  size_t work = 0;
  for (const Holder* holder : holders_) work += holder->mark(named);
  for (size_t number = accesses_.size() - 1; number != 0; --number) {
    if (named[number]) continue;
    accesses_[number].instant = 0;
    free_.push_back(low_word(number));
  }
  const size_t live = accesses_.size() - free_.size();
  if (live > kMostAccesses - kMostAccesses / 8)
    throw UnsupportedError(
        "--check cannot remember more than 117 million accesses of warps between two waits of the "
        "host");
  room_ = std::min(live + std::max({live / 4, work / kWorkPerAccess, kFewestBetweenSweeps}),
                   kMostAccesses);
}

void AccessLog::forget() {
  accesses_.resize(1);
  free_.clear();
  commands.clear();
  ++generation_;
}

}  // namespace warpsim
