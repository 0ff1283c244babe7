#pragma once

#include "config/gpu_config.h"
#include "lowering/body.h"

namespace warpsim {

/// Where the chip needs several dependent instructions for an operation, puts all but the last in
/// front of it. They only pass a value along, and the last computes the result.
void expand_steps(Body& body, const GpuConfig& config);

/// Gives an instruction its routine, and its unit, passes and latency on the chip.
void bind_to_chip(Instruction& instruction, const GpuConfig& config, HostPath path);

}  // namespace warpsim
