#pragma once

#include <string>

#include "compiler/ptx/syntax.h"

namespace warpsim {

/// What to add to the refusal of an instruction, if building for an older target may avoid it.
/// Otherwise empty.
std::string older_target_hint(const ptx::Module& module, const ptx::Instruction& instruction);

}  // namespace warpsim
