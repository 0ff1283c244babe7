#pragma once

#include "isa/memory_access.h"

// Memory instructions that the driver's state serves. Each returns false if it raised a fault.
namespace warpsim {

/// kPrint takes the format and argument pointers. kAssertFailed takes pointers to the condition
/// and the file name, and the line.
bool call_service(Warp& warp, const Instruction& instruction, const Operands& operands,
                  LaneMask lanes, Cycle cycle);

/// kTexture takes the handle and then one or two coordinates. Leaves the addresses that it read in
/// the global lanes of `access`.
bool read_texture(Warp& warp, const Instruction& instruction, const Operands& operands,
                  LaneMask lanes, ResolvedAccess& access);

}  // namespace warpsim
