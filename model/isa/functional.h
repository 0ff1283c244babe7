#pragma once

#include <functional>

#include "isa/launch.h"

namespace warpsim {

/// Runs a grid for its results alone. Its clock is the count of warp instructions divided by `sms`,
/// from `first_cycle` on. `progress` is told now and then how many blocks have ended.
Outcome run_functional(const Launch& launch, uint32_t sms, Cycle first_cycle,
                       const std::function<void(uint64_t)>& progress);

}  // namespace warpsim
