#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "support/units.h"

namespace warpsim {

/// Where one scheduler's instructions wait for the load/store unit. The unit takes them in order,
/// so each one's turn is known at issue, and the queue need only say when it has room again.
class IssueQueue {
 public:
  /// When an instruction has left the unit, and the number of the first transaction after its own.
  struct End {
    Cycle cycle = 0;
    uint64_t sequence = 0;
  };

  explicit IssueQueue(uint32_t entries) : ends_(entries) {}

  /// Returns the end that the scheduler's next instruction must wait for.
  End push(End end) {
    if (ends_.empty()) return end;
    if (++oldest_ == ends_.size()) oldest_ = 0;
    return std::exchange(ends_[oldest_], end);
  }

  [[nodiscard]] const std::vector<End>& ends() const { return ends_; }

 private:
  std::vector<End> ends_;
  size_t oldest_ = 0;
};

}  // namespace warpsim
