#include "isa/combine.h"

#include "isa/float_arithmetic.h"
#include "isa/mbarrier.h"

namespace warpsim {
namespace {

bool is_less(Type type, uint64_t a, uint64_t b) {
  const uint64_t sign = is_signed(type) ? uint64_t{1} << (bits_of(type) - 1) : 0;
  return (a ^ sign) < (b ^ sign);
}

}  // namespace

uint64_t combine(const Operation& operation, uint64_t old, uint64_t b, uint64_t c) {
  const Type type = operation.type;
  switch (operation.variant_as<Combine>()) {
    case Combine::kAdd:
      if (!is_float(type)) return old + b;
      return float_arithmetic({Opcode::kAdd, type, type, {}, operation.modifiers}, old, b, 0);
    case Combine::kArrive:
    case Combine::kArriveAndDrop:
      return after_arrival(old, low_word(b), high_word(b),
                           operation.variant_as<Combine>() == Combine::kArriveAndDrop);
    case Combine::kMinimum:
      if (is_float(type)) return float_arithmetic({Opcode::kMinimum, type}, old, b, 0);
      return is_less(type, b, old) ? b : old;
    case Combine::kMaximum:
      if (is_float(type)) return float_arithmetic({Opcode::kMaximum, type}, old, b, 0);
      return is_less(type, old, b) ? b : old;
    case Combine::kAnd:
      return old & b;
    case Combine::kOr:
      return old | b;
    case Combine::kXor:
      return old ^ b;
    case Combine::kIncrement:
      return old >= b ? 0 : old + 1;
    case Combine::kDecrement:
      return old == 0 || old > b ? b : old - 1;
    case Combine::kExchange:
      return b;
    case Combine::kCompareAndSwap:
      return old == b ? c : old;
    default:
      return old;
  }
}

bool can_reduce_in_bulk(const Operation& operation) {
  const bool halves = operation.type == Type::kF16 || operation.type == Type::kBf16;
  return can_combine(operation) || (halves && operation.variant_as<Combine>() <= Combine::kMaximum);
}

bool can_combine(const Operation& operation) {
  const auto kind = operation.variant_as<Combine>();
  if (is_float(operation.type)) return kind == Combine::kAdd;
  return bits_of(operation.type) >= (kind == Combine::kCompareAndSwap ? 16 : 32);
}

}  // namespace warpsim
