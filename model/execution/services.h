#pragma once

#include "execution/device_printf.h"
#include "execution/memory_access.h"

namespace warpsim {

/// The host memory behind a lane's generic address, or null. `read_shared` takes an offset in the
/// block's shared memory.
const uint8_t* locate_generic(const WarpId& warp, LocalMemory& local,
                              const DeviceReader& read_shared, uint32_t lane, uint64_t address,
                              uint32_t bytes);

/// Runs kPrint, which takes the format and argument pointers, or kAssertFailed, which takes
/// pointers to the condition and the file name, and the line. False if it raised a fault.
bool call_service(Accessor& accessor, const Instruction& instruction, const Operands& operands,
                  LaneMask lanes, LocalMemory& local, const DeviceReader& read_shared);

}  // namespace warpsim
