#pragma once

#include "compiler/ir/body.h"
#include "config/gpu_config.h"

namespace warpsim {

/// Gives an mma or wgmma its unit, and its time on that.
void bind_product(Node& node, const GpuConfig& config);

/// From the end of the groups that a kAwait waits for, to its own.
uint32_t wait_cycles_of(const Node& node, const GpuConfig& config);

}  // namespace warpsim
