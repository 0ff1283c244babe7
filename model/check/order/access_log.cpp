#include "check/order/access_log.h"

#include <algorithm>

#include "support/error.h"

namespace warpsim {

AccessId AccessLog::add(Access access) {
  if (access.instant == 0) access.instant = tick();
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
  // The log may grow by one access for so many bytes that a sweep covers, which keeps the time
  // linear.
  constexpr size_t kBytesPerAccess = 32;
  std::vector<uint8_t> named(accesses_.size());
  size_t covered = 0;
  for (Holder* holder : holders_) covered += holder->mark(named);
  std::vector<bool> is_command_named(commands.size());
  for (size_t number = accesses_.size() - 1; number != 0; --number) {
    if (named[number] != 0) {
      is_command_named[accesses_[number].command] = true;
      continue;
    }
    accesses_[number].instant = 0;
    free_.push_back(low_word(number));
  }
  for (size_t command = 0; command < commands.size(); ++command) {
    if (commands[command].has_ended && !is_command_named[command]) commands[command].before = {};
  }
  const size_t live = accesses_.size() - free_.size();
  if (live > kMostAccesses - kMostAccesses / 8)
    throw UnsupportedError(
        "--check cannot remember more than 117 million accesses of warps between two waits of the "
        "host");
  room_ = std::min(live + std::max({live / 4, covered / kBytesPerAccess, kFewestBetweenSweeps}),
                   kMostAccesses - kMostAccesses / 16);
}

void AccessLog::forget() {
  accesses_.resize(1);
  free_.clear();
  commands.clear();
  ++generation_;
}

}  // namespace warpsim
