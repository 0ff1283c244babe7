#pragma once

#include "execution/device_printf.h"
#include "execution/memory_access.h"

namespace warpsim {

/// What a warp's calls can read, beside its launch's parameters.
struct ServiceMemory {
  /// The host memory behind a lane's generic address, or null.
  [[nodiscard]] const uint8_t* locate(const WarpId& warp, uint32_t lane, uint64_t address,
                                      uint32_t bytes) const;

  LocalMemory& local;
  /// It takes an offset in the block's shared memory.
  DeviceReader shared;
  DeviceReader global;
};

/// Runs kPrint, which takes the format and argument pointers, or kAssertFailed, which takes
/// pointers to the condition and the file name, and the line. False if it raised a fault.
bool call_service(Accessor& accessor, const Instruction& instruction, const Operands& operands,
                  LaneMask lanes, const ServiceMemory& memory);

}  // namespace warpsim
