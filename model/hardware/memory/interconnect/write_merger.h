#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "execution/sectors.h"
#include "hardware/protocol/memory_request.h"

namespace warpsim {

/// The latest writes of one source. Another to the same line joins one that has yet to leave.
class WriteMerger {
 public:
  explicit WriteMerger(uint32_t lines) : writes_(lines) {}

  /// The sectors of the write that no waiting one carries. Empty if it joins none.
  std::optional<SectorMask> join(const MemoryRequest& write) {
    for (Waiting& earlier : writes_) {
      if (earlier.line != write.line || earlier.leave_cycle <= write.cycle) continue;
      return without(write.sectors,
                     std::exchange(earlier.sectors, earlier.sectors | write.sectors));
    }
    return std::nullopt;
  }

  /// For a write that has joined none.
  void note(const MemoryRequest& write, Cycle leave_cycle) {
    if (writes_.empty()) return;
    writes_[oldest_] = {write.line, leave_cycle, write.sectors};
    if (++oldest_ == writes_.size()) oldest_ = 0;
  }

 private:
  struct Waiting {
    uint64_t line = 0;
    Cycle leave_cycle = 0;
    SectorMask sectors = 0;
  };

  std::vector<Waiting> writes_;
  size_t oldest_ = 0;
};

}  // namespace warpsim
