#pragma once

#include <cstdint>

#include "isa/program.h"

namespace warpsim {

/// Whether lanes at `join` are past an aligned barrier for good: its own lanes can come to the
/// join, and every way on from there leads first to another barrier. No correct program does that,
/// but code for Tesla and Fermi does, since there a barrier counts whole warps.
bool have_bypassed_barrier(const Program& program, uint32_t join, uint32_t barrier);

/// Whether a thread can come from one instruction to another, within their function.
bool can_reach(const Program& program, uint32_t from, uint32_t to);

}  // namespace warpsim
