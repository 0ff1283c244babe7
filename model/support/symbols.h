#pragma once

#include <string>

namespace warpsim {

/// A symbol of C++ as its source has it, and any other as it is.
std::string demangled(const std::string& symbol);

/// The same for a variable, without the function or namespace that it is in.
std::string variable_name(const std::string& symbol);

}  // namespace warpsim
