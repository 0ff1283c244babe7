#pragma once

#include "compiler/ir/body.h"
#include "compiler/ir/uniform_pool.h"
#include "config/gpu_config.h"

namespace warpsim {

/// Adds the instructions that load a kernel's parameters and sizes, once at its start, and each
/// block's constants. They only take their time, two words each.
void add_parameter_loads(Body& body, bool is_kernel, const GpuConfig& config,
                         UniformPool& uniforms);

}  // namespace warpsim
