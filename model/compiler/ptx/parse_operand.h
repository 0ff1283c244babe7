#pragma once

#include "compiler/ptx/lexer.h"
#include "compiler/ptx/syntax.h"

namespace warpsim::ptx {

/// An operand of an instruction. Round brackets hold an expression, but in a call a list.
Operand parse_operand(Lexer& lexer, bool of_call);

/// One element of an initializer: a number, or an address.
Operand parse_initial_value(Lexer& lexer);

}  // namespace warpsim::ptx
