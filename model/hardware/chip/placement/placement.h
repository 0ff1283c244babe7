#pragma once

#include <memory>

#include "config/gpu_config.h"
#include "hardware/engine/clock_domain.h"
#include "warpsim/block_placement.h"

namespace warpsim {

/// What launch.placement names. Null for round_robin, which the dispatcher does by itself.
std::unique_ptr<BlockPlacement> make_placement(ClockDomain& domain, const GpuConfig& config);

}  // namespace warpsim
