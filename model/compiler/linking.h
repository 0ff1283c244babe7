#pragma once

#include "compiler/registers/colouring.h"
#include "compiler/translate/translate.h"

namespace warpsim {

/// Makes the code of the program from its allocated bodies, and finds the stack that it needs.
/// Program::registers must be set, the stack pointer included.
void link_program(Translation& translation, const Palette& palette, const GpuConfig& config);

}  // namespace warpsim
