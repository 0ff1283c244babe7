#pragma once

#include "compiler/ir/body.h"
#include "compiler/ir/uniform_pool.h"
#include "config/gpu_config.h"

namespace warpsim {

/// Fits instructions to what the chip can encode: joins a scale with its add, finds cheap
/// multiplies, and adds the instructions that an offset or a surplus of literals needs.
void select_instructions(Body& body, const GpuConfig& config, UniformPool& uniforms);

/// Makes FP32 arithmetic flush denormals and truncate the product of a multiply-add.
void use_truncating_arithmetic(Body& body);

}  // namespace warpsim
