#pragma once

#include <cstdint>

#include "lowering/body.h"
#include "lowering/uniform_pool.h"

namespace warpsim {

struct RegisterBudget {
  /// Ordinary registers, the stack pointer apart.
  uint32_t registers = 0;
  uint32_t predicates = 0;
};

/// Renames virtual registers to kFirstVirtualRegister + n, where the first `budget.predicates`
/// values of n are predicates. Values beyond the budget live in the frame, as do those that must
/// survive a call. Returns the ordinary registers used.
uint32_t allocate_registers(Body& body, const RegisterBudget& budget, UniformPool& uniforms);

/// Fixes the frame's size, and moves the stack pointer past the frame round each call.
void close_frame(Body& body, uint32_t alignment, UniformPool& uniforms);

}  // namespace warpsim
