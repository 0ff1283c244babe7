#pragma once

#include <memory>
#include <optional>

#include "rtl/cosim/lane.h"
#include "rtl/cosim/lock_step.h"

namespace warpsim::rtl {

/// An instance of the lane outside of time, which computes a whole instruction at once.
///
/// A scheduler reads a warp's operands when it issues, where silicon would forward each beat to
/// the next instruction. So on a chip with short latencies the values are due before the lanes
/// have put out their last. The scout supplies them, and the lanes are checked as they catch up.
class Scout {
 public:
  explicit Scout(std::unique_ptr<Lane> lane) : lane_(std::move(lane)) {}

  /// Gives `check` its results, and returns the cycles that the first beat spent in the lane.
  /// Returns nothing if the lane misbehaves, which is for the lanes proper to show.
  std::optional<uint32_t> run(LockStep& check, Cycle cycle);

 private:
  std::unique_ptr<Lane> lane_;
  uint8_t next_tag_ = 0;
};

}  // namespace warpsim::rtl
