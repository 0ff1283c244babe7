#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/ptx/lexer.h"

namespace warpsim::ptx {

/// What its brackets alone tell of a definition that could not be read.
struct Outline {
  bool is_function = false;
  bool has_body = false;
  /// A function's name, or those of the variables. Never empty.
  std::vector<std::string> names;
};

/// Takes the function or the variables that start at the next token. Nothing if it is not clear
/// where they end, or what they are called.
std::optional<Outline> skim_definition(Lexer& lexer);

}  // namespace warpsim::ptx
