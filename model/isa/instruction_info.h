#pragma once

#include "isa/program.h"
#include "warpsim/instruction_info.h"

namespace warpsim {

InstructionInfo::Space public_space(Space space);

/// What users' parts may know of it.
InstructionInfo info_of(const Instruction& instruction, uint32_t pc);

}  // namespace warpsim
