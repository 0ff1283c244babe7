#pragma once

#include "execution/device_printf.h"
#include "execution/memory_access.h"

namespace warpsim {

/// Runs kPrint, which takes the format and argument pointers, or kAssertFailed, which takes
/// pointers to the condition and the file name, and the line. False if it raised a fault.
/// `read_shared` takes an offset in the block's shared memory.
bool call_service(Accessor& accessor, const Instruction& instruction, const Operands& operands,
                  LaneMask lanes, LocalMemory& local, const DeviceReader& read_shared);

}  // namespace warpsim
