#pragma once

#include "execution/memory_access.h"

namespace warpsim {

// What ldmatrix, stmatrix, cp.async and the test of an mbarrier do with shared memory.

/// Those of `lanes` whose addresses count.
inline LaneMask addressing_lanes(const Instruction& instruction, const Operands& operands,
                                 LaneMask lanes) {
  const Opcode opcode = instruction.operation.opcode;
  if (opcode == Opcode::kLoadMatrix) return lanes & first_lanes(8U * instruction.destination_count);
  if (opcode == Opcode::kStoreMatrix)
    return lanes & first_lanes(8 * low_word(instruction.source_count - kFirstDataSource));
  return opcode == Opcode::kCopyAsync && instruction.source_count > 3
             ? lanes & nonzero_lanes(*operands.sources[3])
             : lanes;
}

/// How many a lane's cp.async reads.
inline uint32_t copied_bytes(const Instruction& instruction, const Operands& operands,
                             uint32_t lane) {
  const uint32_t bytes = instruction.access.bytes();
  return instruction.source_count > 3 ? std::min(bytes, (*operands.sources[3])[lane]) : bytes;
}

/// Where the data of a cp.async goes. False, with a fault raised, if a lane's address is bad.
bool resolve_landing(Accessor& accessor, const Instruction& instruction, const Operands& operands,
                     LaneMask lanes, ResolvedAccess& access);

/// Makes `there` the access of those of `lanes` that reach the same other block as the lowest.
/// Returns that block's rank.
uint32_t narrow_to_one_block(const ResolvedAccess& access, LaneMask lanes, ResolvedAccess& there);

/// As access_shared. A cp.async stores what its load has put in the destinations.
bool operate_on_shared(uint8_t* shared, const Instruction& instruction, const Operands& operands,
                       const ResolvedAccess& access);

}  // namespace warpsim
