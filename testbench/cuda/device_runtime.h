#pragma once

#include <string>
#include <vector>

namespace warpsim::cudart {

/// Adds the functions of libcudadevrt with which a grid synchronises, if the texts call them.
/// NVIDIA has them only as machine code.
void add_device_runtime(std::vector<std::string>& texts);

}  // namespace warpsim::cudart
