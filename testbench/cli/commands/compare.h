#pragma once

#include <string>

namespace warpsim::cli {

/// `warpsim compare`. Returns the exit status.
int print_comparison(const std::string& file_a, const std::string& file_b, bool with_unchanged);

}  // namespace warpsim::cli
