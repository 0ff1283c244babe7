#pragma once

#include <string>
#include <string_view>

#include "ptx/syntax.h"

namespace warpsim::ptx {

/// Parses the PTX of nvcc, clang or a person. Throws InputError, or UnsupportedError for a
/// directive that warpsim lacks; both start with "origin:line: ".
Module parse(std::string_view text, const std::string& origin);

}  // namespace warpsim::ptx
