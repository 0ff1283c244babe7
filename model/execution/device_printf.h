#pragma once

#include <cstdint>
#include <string>

#include "execution/memory_map.h"

namespace warpsim {

/// Thrown by the functions below.
struct UnreadableAddress {
  uint64_t address;
};

std::string read_device_string(const DeviceReader& read, uint64_t address,
                               size_t max_length = SIZE_MAX);

struct PrintedText {
  std::string text;
  /// What device printf returns.
  uint32_t arguments = 0;
};

/// Formats as vprintf does, from arguments that lie naturally aligned in one buffer.
PrintedText format_device_printf(const DeviceReader& read, uint64_t format_address,
                                 uint64_t argument_address);

}  // namespace warpsim
