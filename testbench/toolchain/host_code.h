#pragma once

#include <string>
#include <vector>

namespace warpsim {

/// Adds what nvcc does and clang does not to the host's side of a program's .cu files, given as
/// unoptimised LLVM IR in the order of linking:
/// - kernels and variables are registered before any global constructor runs;
/// - a device variable can be named from another file;
/// - a managed variable is the device's own, as loader/managed_references.h describes.
/// Returns the flags that linking then needs.
std::vector<std::string> complete_host_code(std::vector<std::string>& files);

}  // namespace warpsim
