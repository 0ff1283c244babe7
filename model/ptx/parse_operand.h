#pragma once

#include "ptx/lexer.h"
#include "ptx/syntax.h"

namespace warpsim::ptx {

/// An operand of an instruction, or an initializer.
Operand parse_operand(Lexer& lexer);

/// A size, count or line number. `what` completes "expected ...".
uint32_t parse_count(Lexer& lexer, std::string_view what);

}  // namespace warpsim::ptx
