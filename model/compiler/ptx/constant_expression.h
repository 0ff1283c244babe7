#pragma once

#include <cstdint>
#include <string_view>

#include "compiler/ptx/lexer.h"
#include "compiler/ptx/syntax.h"

// Numbers, and C's operators on them. Integers have 64 bits, and the rest are doubles.
namespace warpsim::ptx {

struct Constant {
  /// kInteger, kSingle or kDouble.
  Operand::Kind kind = Operand::Kind::kInteger;
  uint64_t bits = 0;
  bool is_unsigned = false;
};

/// Reads and evaluates an expression. `depth` is how deep in an operand's brackets it stands.
Constant parse_expression(Lexer& lexer, uint32_t depth);
uint64_t parse_integer_expression(Lexer& lexer, uint32_t depth);

/// A size, count or line number, which is a single literal. `what` completes "expected ...".
uint32_t parse_count(Lexer& lexer, std::string_view what);

}  // namespace warpsim::ptx
