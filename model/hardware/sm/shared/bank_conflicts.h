#pragma once

#include "config/gpu_config.h"
#include "isa/lanes.h"
#include "isa/operation.h"

namespace warpsim {

struct BankPasses {
  uint32_t taken = 0;
  /// What the same lanes would take without conflicts.
  uint32_t least = 0;
  /// The passes of the group of lanes that needs most, when they go by half-warps.
  uint32_t most_of_a_half = 0;
};

/// The passes over the shared-memory banks that one load, store or atomic needs. The offsets
/// differ in no other bits than `differing_bits`.
BankPasses count_bank_passes(const SharedMemoryConfig& config, Opcode opcode, const Row& offsets,
                             LaneMask lanes, uint32_t word_bytes, uint32_t differing_bits = ~0U);

}  // namespace warpsim
