#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/ptx/limits.h"
#include "compiler/ptx/syntax.h"

namespace warpsim::ptx {

/// Parses the PTX of nvcc, clang or a person. Throws InputError, or UnsupportedError for a
/// directive that warpsim lacks; both start with "origin:line: ". An error in a function, or a
/// variable of a kind that warpsim lacks, is kept as that definition's flaw instead.
Module parse(std::string_view text, const std::string& origin);
/// The same for one of the modules that a compiler embedded in a program, which share `quotas`.
/// Nobody can mend those, so every error in a variable is kept as its flaw too.
Module parse(std::string_view text, const std::string& origin, Quotas& quotas);

/// A module for each file.
std::vector<Module> parse_files(const std::vector<std::string>& paths);

}  // namespace warpsim::ptx
