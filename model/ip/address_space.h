#pragma once

#include "execution/memory_map.h"
#include "warpsim/registers.h"

// A kernel's pointers are the platform's addresses, less some that the chip uses for itself.
namespace warpsim {

inline constexpr const char* kReservedAddresses =
    "kernels cannot reach memory from 0x1000000 to 0x3ffffff, from 2^43 to 2^45, or from 2^63";

/// Whether kernels can reach all of it.
bool kernels_reach(const registers::Range& range);

/// All that they can reach. It is remote, but for `constants`, the GPU's own copy of some of it.
MemoryMap platform_memory_map(const Region& constants);

}  // namespace warpsim
