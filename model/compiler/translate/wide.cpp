#include "compiler/translate/wide.h"

#include <bit>

namespace warpsim {
namespace {

Value whole_64(Builder& builder, Opcode opcode, Value a, Value b) {
  return builder.compute({opcode, Type::kU64}, std::array{a.low, a.high, b.low, b.high},
                         Type::kU64);
}

Operand shift_32(Builder& builder, Opcode opcode, Type type, Operand a, uint32_t count) {
  return count == 0 ? a : builder.compute({opcode, type}, {a, builder.literal(count)});
}

}  // namespace

Value extend_to_64(Builder& builder, Operand word, Type type) {
  if (!is_signed(type)) return builder.word(word);
  return {word, shift_32(builder, Opcode::kShiftRight, Type::kS32, word, 31)};
}

Carried add_with_carry(Builder& builder, Opcode opcode, Value a, Value b,
                       std::optional<Operand> carry_in, uint32_t words) {
  const bool subtracts = opcode == Opcode::kSubtract;
  const Operand carry = carry_in.value_or(builder.literal(subtracts ? 1 : 0));
  opcode = subtracts ? Opcode::kSubtractCarry : Opcode::kAddCarry;
  Carried sum{builder.word(builder.compute({opcode}, {a.low, b.low, carry})),
              builder.add_result(true)};
  if (words == 2) {
    sum.value.high = builder.compute({opcode}, {a.high, b.high, sum.carry});
    sum.carry = builder.add_result(true);
  }
  return sum;
}

Value add_64(Builder& builder, Opcode opcode, Value a, Value b) {
  if (builder.known(b.low) == 0U && builder.known(b.high) == 0U) return a;
  return whole_64(builder, opcode, a, b);
}

Value multiply_wide_32(Builder& builder, Operand a, Operand b, Type type) {
  if (builder.known(b) == 1U) return extend_to_64(builder, a, type);
  return builder.compute({Opcode::kMultiplyWide, type}, std::array{a, b}, Type::kU64);
}

Value multiply_64(Builder& builder, Value a, Value b) {
  return whole_64(builder, Opcode::kMultiply, a, b);
}

Value shift_64(Builder& builder, const Operation& operation, Value a, Operand count) {
  const uint32_t bits = builder.known(count).value_or(64);
  if (bits >= 64)
    return builder.compute(operation, std::array{a.low, a.high, count}, operation.type);
  const Type type = is_signed(operation.type) ? Type::kS32 : Type::kU32;
  const bool left = operation.opcode == Opcode::kShiftLeft;
  // Most likely an index being scaled, which later passes know as a multiply.
  if (left && bits < 31) return multiply_64(builder, a, builder.literal64(1U << bits));
  const Operand shifted =
      shift_32(builder, operation.opcode, type, left ? a.low : a.high, bits % 32);
  if (bits >= 32)
    return left ? Value{builder.literal(0), shifted} : extend_to_64(builder, shifted, type);
  const Operand across =
      builder.compute({left ? Opcode::kFunnelLeft : Opcode::kFunnelRight}, {a.low, a.high, count});
  return left ? Value{shifted, across} : Value{across, shifted};
}

}  // namespace warpsim
