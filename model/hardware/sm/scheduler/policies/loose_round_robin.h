#pragma once

#include "config/gpu_config.h"
#include "hardware/sm/scheduler/policies/turns.h"

namespace warpsim {

/// All warps take turns.
class LooseRoundRobin final : public SchedulingPolicy {
 public:
  explicit LooseRoundRobin(const SmConfig& /*config*/) {}

  uint32_t pick(WarpMask ready, WarpMask held_up) override { return turns_.pick(ready, held_up); }

 private:
  RoundRobin turns_;
};

}  // namespace warpsim
