#pragma once

#include <string_view>

namespace warpsim {

/// Names a file that gets a copy of each report, wherever the program sends its standard error.
inline constexpr const char* kReportsVariable = "WARPSIM_REPORTS";

/// Writes "warpsim: SEVERITY: message" to standard error.
void report(std::string_view severity, std::string_view message);

}  // namespace warpsim
