#pragma once

#include "isa/program.h"

namespace warpsim {

/// Computes an mma, or a warp's part of a wgmma, for all lanes. The operands are gathered.
void multiply_matrices(const Instruction& instruction, const Operands& operands);

}  // namespace warpsim
