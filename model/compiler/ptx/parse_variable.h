#pragma once

#include <optional>
#include <vector>

#include "compiler/ptx/lexer.h"
#include "compiler/ptx/syntax.h"

namespace warpsim::ptx {

/// What stands round a declaration, and not in it. See Variable.
struct Placement {
  Linkage linkage{};
  uint32_t scope = 0;
  size_t position = 0;
};

std::optional<StateSpace> state_space_named(std::string_view directive);

/// Whether the next token starts a declaration of variables.
bool at_variable(const Lexer& lexer);

/// A declaration of one or more variables, up to and including its semicolon.
void parse_variables(Lexer& lexer, Placement placement, std::vector<Variable>& variables);

/// A bracketed list of parameters, if one follows.
std::vector<Variable> parse_parameters(Lexer& lexer);

/// The brackets after .attribute. Returns whether .managed is in them.
bool parse_attributes(Lexer& lexer);

/// The names of `prefix<count>`, whose '<' has been taken.
std::vector<std::string> parse_numbered_names(Lexer& lexer, std::string_view prefix);

}  // namespace warpsim::ptx
