#pragma once

#include "sm/policy.h"

namespace warpsim {

/// Warps take turns, and one that is not ready loses its turn.
class LooseRoundRobin final : public SchedulingPolicy {
 public:
  explicit LooseRoundRobin(const SmConfig& /*config*/) {}

  uint32_t pick(WarpMask ready) override { return last_ = next_in_turn(ready, last_); }

 private:
  uint32_t last_ = kMaxWarpsPerScheduler - 1;
};

}  // namespace warpsim
