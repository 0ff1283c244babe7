// The images that a program gives to the driver API.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "loader/cubin.h"
#include "loader/fat_binary.h"

namespace warpsim {

struct ModuleCode {
  /// What messages call it.
  std::string origin;
  /// PTX, to be linked together.
  std::vector<std::string> texts{};
  /// Empty if no machine code came with it.
  CubinRegisters registers{};
};

/// All of the image that starts there. Only its own headers say where it ends.
std::string_view image_at(const void* start);

/// From PTX, a fat binary, a cubin, an object file, an archive of those, or linked_image(). Throws
/// InputError if it is damaged. It has no texts if it holds only machine code.
ModuleCode read_module(std::string_view image, const std::string& origin, CodeChoice choice);

/// What stands for the cubin that a linker would make.
std::string linked_image(const std::vector<std::string>& texts);

/// Gives the limit to each kernel that has no bounds of its own, as -maxrregcount does.
void limit_registers(std::string& ptx, uint32_t count);

}  // namespace warpsim
