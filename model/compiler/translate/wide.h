#pragma once

#include "compiler/translate/builder.h"

// 64-bit integer operations. Sums and products stay whole, since an address may turn out to need
// only their low word. The rest become the 32-bit operations that the lanes have.
namespace warpsim {

/// `type` is that of the word.
Value extend_to_64(Builder& builder, Operand word, Type type);
/// kAdd or kSubtract.
Value add_64(Builder& builder, Opcode opcode, Value a, Value b);
/// The whole product of two words of `type`.
Value multiply_wide_32(Builder& builder, Operand a, Operand b, Type type);
Value multiply_64(Builder& builder, Value a, Value b);
/// kShiftLeft or kShiftRight.
Value shift_64(Builder& builder, const Operation& operation, Value a, Operand count);

struct Carried {
  Value value;
  Operand carry;
};

/// kAdd or kSubtract over `words` words, continuing a chain if there is a `carry_in`.
Carried add_with_carry(Builder& builder, Opcode opcode, Value a, Value b,
                       std::optional<Operand> carry_in, uint32_t words);

}  // namespace warpsim
