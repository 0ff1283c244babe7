#pragma once

#include <optional>
#include <vector>

#include "ptx/lexer.h"
#include "ptx/syntax.h"

namespace warpsim::ptx {

/// The state space that the next token names, if it starts a declaration.
std::optional<StateSpace> peek_state_space(const Lexer& lexer);

/// A declaration of one or more variables, up to and including its semicolon.
void parse_variables(Lexer& lexer, Linkage linkage, uint32_t scope,
                     std::vector<Variable>& variables);

/// A bracketed list of parameters.
std::vector<Variable> parse_parameters(Lexer& lexer);

}  // namespace warpsim::ptx
