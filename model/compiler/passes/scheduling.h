#pragma once

#include "compiler/ir/body.h"
#include "config/gpu_config.h"

namespace warpsim {

/// The most ordinary registers that are live at once.
uint32_t peak_pressure(const Body& body);

/// Reorders the nodes within each block: loads from memory go as early as they can, and other
/// nodes move up to fill a wait. No move takes the live registers past `limits`. Nodes must have
/// been bound to the chip. Nothing passes a barrier, a fence or a clock read, and no access passes
/// a volatile one, or a store or atomic that may overlap it.
void schedule_nodes(Body& body, const RegisterCounts& limits, const GpuConfig& config);

}  // namespace warpsim
