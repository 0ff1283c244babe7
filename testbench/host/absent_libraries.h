#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace warpsim {

/// Lets a program start that links libraries of NVIDIA's which are not installed. For each, it
/// compiles one in `scratch` whose calls are all refused, and adds that to the `environment`'s
/// search path. Throws InputError if it cannot.
void stand_in_for_absent_libraries(const std::filesystem::path& program,
                                   const std::filesystem::path& scratch,
                                   std::map<std::string, std::string>& environment);

}  // namespace warpsim
