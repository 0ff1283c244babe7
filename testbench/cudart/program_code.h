#pragma once

#include <vector>

#include "loader/fat_binary.h"

namespace warpsim::cudart {

/// Which version of the program's fat binaries to run: the chip's, unless that has a kernel which
/// warpsim supports only in the oldest PTX. One choice holds for the whole program, because
/// libraries ask one kernel for its version and set up the launches of others to match.
CodeChoice choose_program_code(const std::vector<const void*>& wrappers, const GpuConfig& config);

}  // namespace warpsim::cudart
