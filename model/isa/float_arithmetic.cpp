#include "isa/float_arithmetic.h"

#include <array>
#include <bit>
#include <cmath>

#include "isa/lanes.h"
#include "isa/soft_float.h"

namespace warpsim {
namespace {

using Inputs = std::array<uint64_t, 3>;

constexpr Real kOne{Real::Kind::kFinite, false, 0, 1};
constexpr uint64_t kInvalidDouble = 0xfff8000000000000;

/// PTX only bounds the error of these, so the result is simply the rounded true value.
double transcendental(Opcode opcode, double x) {
  switch (opcode) {
    case Opcode::kSine:
      return std::sin(x);
    case Opcode::kCosine:
      return std::cos(x);
    case Opcode::kLog2:
      return std::log2(x);
    case Opcode::kExp2:
      return std::exp2(x);
    case Opcode::kTanh:
      return std::tanh(x);
    default:
      return 1 / std::sqrt(x);
  }
}

Real negated(Real value) {
  value.negative = !value.negative;
  return value;
}

/// Orders -0 below +0.
bool precedes(const Real& a, const Real& b) {
  return a.negative != b.negative ? a.negative : to_double(a) < to_double(b);
}

Real extreme(const Operation& operation, const Real& a, const Real& b) {
  if (a.is_nan() || b.is_nan()) return a.is_nan() == operation.has(kPropagateNan) ? a : b;
  return precedes(a, b) == (operation.opcode == Opcode::kMinimum) ? a : b;
}

Real divided(const Operation& operation, const Real& a, const Real& b) {
  // The fast divide multiplies by a reciprocal, which underflows for the largest divisors.
  if (operation.has(kApproximate) && std::fabs(to_double(b)) > 0x1p126) {
    return product(a, Real{Real::Kind::kFinite, b.negative});
  }
  return quotient(a, b);
}

/// Tesla keeps the product's exponent but only FP32's 24 bits of it. With nothing to add, it rounds
/// as its multiply does.
Real as_tesla_multiplies(const Operation& operation, Real whole, const Real& addend) {
  constexpr FloatFormat kSingle = format_of(Type::kF32);
  if (addend.is_zero()) return decode(kSingle, encode(kSingle, whole, operation.rounding, true));
  for (; whole.significand >> (kSingle.fraction_bits + 1) != 0; ++whole.exponent)
    whole.significand >>= 1;
  return whole;
}

Real multiply_and_add(const Operation& operation, const Real& a, const Real& b, const Real& c) {
  Real multiplied = product(operation.has(kNegatedProduct) ? negated(a) : a, b);
  if (operation.has(kTruncatedProduct)) multiplied = as_tesla_multiplies(operation, multiplied, c);
  return sum(multiplied, operation.has(kNegatedAddend) ? negated(c) : c, operation.rounding);
}

Real evaluate(const Operation& operation, const Real& a, const Real& b, const Real& c) {
  switch (operation.opcode) {
    case Opcode::kAdd:
      return sum(a, b, operation.rounding);
    case Opcode::kSubtract:
      return sum(a, negated(b), operation.rounding);
    case Opcode::kMultiply:
      return product(a, b);
    case Opcode::kMultiplyAdd:
      return multiply_and_add(operation, a, b, c);
    case Opcode::kDivide:
      return divided(operation, a, b);
    case Opcode::kReciprocal:
      return quotient(kOne, a);
    case Opcode::kSquareRoot:
      return square_root(a);
    case Opcode::kNegate:
      return negated(a);
    case Opcode::kAbsolute:
      return a.negative ? negated(a) : a;
    case Opcode::kMinimum:
    case Opcode::kMaximum:
      return extreme(operation, a, b);
    default:
      return decode(format_of(Type::kF64),
                    std::bit_cast<uint64_t>(transcendental(operation.opcode, to_double(a))));
  }
}

/// Double precision passes on an operand's payload. The order among several is silicon's.
uint64_t double_nan(Opcode opcode, const Inputs& inputs) {
  constexpr FloatFormat kFormat = format_of(Type::kF64);
  const size_t first = opcode == Opcode::kDivide ? 0 : 1;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const uint64_t input = inputs[(first + i) % inputs.size()];
    if (kFormat.is_nan(input)) return input | kFormat.quiet_bit();
  }
  return kInvalidDouble;
}

uint64_t one_element(const Operation& operation, Inputs inputs) {
  const FloatFormat format = format_of(operation.type);
  const bool flush = operation.has(kFlushToZero);
  for (uint64_t& input : inputs) input = flush ? format.flushed(input) : input;
  const bool signs_differ = ((inputs[0] ^ inputs[1]) & format.sign_bit()) != 0;
  for (uint64_t& input : inputs) input = operation.has(kXorSign) ? format.magnitude(input) : input;
  Real result = evaluate(operation, decode(format, inputs[0]), decode(format, inputs[1]),
                         decode(format, inputs[2]));
  if (operation.has(kXorSign)) result.negative = signs_differ;
  if (result.is_nan() && operation.type == Type::kF64) return double_nan(operation.opcode, inputs);
  return clamped(format, operation, encode(format, result, operation.rounding, flush));
}

}  // namespace

uint64_t float_arithmetic(const Operation& operation, uint64_t a, uint64_t b, uint64_t c) {
  if (is_pair(operation.type)) {
    return one_element(operation, {a & 0xffff, b & 0xffff, c & 0xffff}) |
           one_element(operation, {a >> 16, b >> 16, c >> 16}) << 16;
  }
  if (operation.type == Type::kF64 && operation.has(kApproximate) && operation.has(kFlushToZero)) {
    // These forms see and give only the high word.
    const uint64_t result = one_element(operation, {join_words(0, high_word(a)), 0, 0});
    const bool nan = format_of(Type::kF64).is_nan(result);
    return join_words(0, nan ? 0x7fffffff : high_word(result));
  }
  return one_element(operation, {a, b, c});
}

}  // namespace warpsim
