#pragma once

#include "execution/launch.h"
#include "execution/progress.h"
#include "support/workers.h"

namespace warpsim {

/// Runs a grid for its results alone. Its clock is the count of warp instructions divided by `sms`,
/// from `first_cycle` on. The workers never change a result.
Outcome run_functional(const Launch& launch, uint32_t sms, Cycle first_cycle,
                       const ProgressCheck& goes_on, Workers& workers);

}  // namespace warpsim
