#pragma once

#include <cstdint>

#include "isa/operation.h"

namespace warpsim {

/// Any floating-point arithmetic operation, with any modifiers, on the bits of one lane. Operands
/// that the opcode does not take must be 0.
uint64_t float_arithmetic(const Operation& operation, uint64_t a, uint64_t b, uint64_t c);

}  // namespace warpsim
