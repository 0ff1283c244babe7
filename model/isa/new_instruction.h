#pragma once

#include "isa/program.h"

namespace warpsim {

/// As a Routine, for an instruction whose opcode is kNew.
void compute_new(const Program& program, const Instruction& instruction, const Operands& operands,
                 LaneMask lanes);

}  // namespace warpsim
