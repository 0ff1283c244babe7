#pragma once

#include "compiler/ir/body.h"
#include "config/gpu_config.h"

namespace warpsim {

// How Tesla reaches shared and constant memory: a word at a time, through address registers, and
// from inside arithmetic instructions.

/// Indexes those spaces with address registers, adding a move where the index is made otherwise.
void use_address_registers(Body& body);

/// Folds a load from those spaces into the one instruction that uses it.
void use_memory_operands(Body& body, const GpuConfig& config);

}  // namespace warpsim
