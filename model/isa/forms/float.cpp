#include <bit>
#include <cmath>

#include "isa/float_arithmetic.h"
#include "isa/forms/forms.h"
#include "isa/forms/lanewise.h"
#include "isa/forms/modified_single.h"

namespace warpsim {
namespace {

// The default rounding without modifiers is the host's own, but for the bits of a NaN.
uint32_t canonical(float value) {
  return std::isnan(value) ? 0x7fffffff : std::bit_cast<uint32_t>(value);
}

uint32_t add_single(float a, float b) { return canonical(a + b); }
uint32_t subtract_single(float a, float b) { return canonical(a - b); }
uint32_t multiply_single(float a, float b) { return canonical(a * b); }
uint32_t fused_single(float a, float b, float c) { return canonical(std::fma(a, b, c)); }
uint32_t fused_with_signs(const Operation& operation, float a, float b, float c) {
  return fused_single(operation.has(kNegatedProduct) ? -a : a, b,
                      operation.has(kNegatedAddend) ? -c : c);
}
uint32_t divide_single(float a, float b) { return canonical(a / b); }
uint32_t reciprocal_single(float a) { return canonical(1 / a); }
uint32_t root_single(float a) { return canonical(std::sqrt(a)); }
uint32_t negate_single(float a) { return canonical(-a); }
uint32_t absolute_single(float a) { return canonical(std::fabs(a)); }

// Equal operands differ at most in the sign of a zero.
uint32_t minimum_single(float a, float b) {
  const uint32_t smaller = canonical(a < b || std::isnan(b) ? a : b);
  return a == b ? std::bit_cast<uint32_t>(a) | std::bit_cast<uint32_t>(b) : smaller;
}

uint32_t maximum_single(float a, float b) {
  const uint32_t larger = canonical(a > b || std::isnan(b) ? a : b);
  return a == b ? std::bit_cast<uint32_t>(a) & std::bit_cast<uint32_t>(b) : larger;
}

uint64_t unless_nan(double result, const Operation& operation, double a, double b, double c) {
  if (!std::isnan(result)) return std::bit_cast<uint64_t>(result);
  return float_arithmetic(operation, std::bit_cast<uint64_t>(a), std::bit_cast<uint64_t>(b),
                          std::bit_cast<uint64_t>(c));
}

uint64_t add_double(const Operation& operation, double a, double b) {
  return unless_nan(a + b, operation, a, b, 0);
}
uint64_t subtract_double(const Operation& operation, double a, double b) {
  return unless_nan(a - b, operation, a, b, 0);
}
uint64_t multiply_double(const Operation& operation, double a, double b) {
  return unless_nan(a * b, operation, a, b, 0);
}
uint64_t fused_double(const Operation& operation, double a, double b, double c) {
  return unless_nan(
      std::fma(operation.has(kNegatedProduct) ? -a : a, b, operation.has(kNegatedAddend) ? -c : c),
      operation, a, b, c);
}
uint64_t divide_double(const Operation& operation, double a, double b) {
  return unless_nan(a / b, operation, a, b, 0);
}
uint64_t root_double(const Operation& operation, double a) {
  return unless_nan(std::sqrt(a), operation, a, 0, 0);
}

/// The SFUs see and give only the high word of a double.
uint64_t estimate_double(const Operation& operation, uint64_t bits) {
  const auto a = std::bit_cast<double>(join_words(0, high_word(bits)));
  const double result = 1 / (operation.opcode == Opcode::kReciprocal ? a : std::sqrt(a));
  if (!std::isnormal(a) || !std::isnormal(result)) return float_arithmetic(operation, bits, 0, 0);
  return join_words(0, high_word(std::bit_cast<uint64_t>(result)));
}

template <class Word>
Word ternary(const Operation& operation, Word a, Word b, Word c) {
  return static_cast<Word>(float_arithmetic(operation, a, b, c));
}
template <class Word>
Word binary(const Operation& operation, Word a, Word b) {
  return ternary<Word>(operation, a, b, 0);
}
template <class Word>
Word unary(const Operation& operation, Word a) {
  return ternary<Word>(operation, a, 0, 0);
}

template <class Word>
Word copy_sign(Word sign, Word magnitude) {
  constexpr Word kMagnitude = ~Word{0} >> 1;
  return (sign & ~kMagnitude) | (magnitude & kMagnitude);
}

using enum Opcode;
using enum Type;
using Cost = CostClass;

constexpr TypeSet kOneWord = kHalves | TypeSet{kF32};
constexpr uint16_t kRounded = kDirected | kFlushToZero;
constexpr uint16_t kSaturated = kRounded | kSaturate;
constexpr uint16_t kClamped = kSaturated | kRelu;
constexpr uint16_t kSigns = kNegatedProduct | kNegatedAddend;
constexpr uint16_t kExtreme = kFlushToZero | kPropagateNan | kXorSign;
constexpr uint16_t kFast = kApproximate | kFlushToZero;
constexpr auto kUnary32 = kScalar<unary<uint32_t>>;
constexpr auto kUnary64 = kScalar<unary<uint64_t>>;
constexpr auto kBinary32 = kScalar<binary<uint32_t>>;
constexpr auto kBinary64 = kScalar<binary<uint64_t>>;

constexpr auto kFloatForms = std::to_array<Form>({
    {kAdd, {kF32}, Cost::kFp32, kVector<add_single>},
    {kSubtract, {kF32}, Cost::kFp32, kVector<subtract_single>},
    {kMultiply, {kF32}, Cost::kFp32, kVector<multiply_single>},
    {kMultiplyAdd, {kF32}, Cost::kFp32, kVector<fused_single>},
    {kMultiplyAdd, {kF32}, Cost::kFp32, kVector<fused_with_signs>, kSigns},
    {kDivide, {kF32}, Cost::kFp32Divide, kVector<divide_single>},
    {kReciprocal, {kF32}, Cost::kFp32Reciprocal, kVector<reciprocal_single>},
    {kSquareRoot, {kF32}, Cost::kFp32Sqrt, kVector<root_single>},
    {kNegate, {kF32}, Cost::kFp32, kVector<negate_single>},
    {kAbsolute, {kF32}, Cost::kFp32, kVector<absolute_single>},
    {kMinimum, {kF32}, Cost::kFp32, kVector<minimum_single>},
    {kMaximum, {kF32}, Cost::kFp32, kVector<maximum_single>},
    {kAdd, {kF64}, Cost::kFp64, kScalar<add_double>},
    {kSubtract, {kF64}, Cost::kFp64, kScalar<subtract_double>},
    {kMultiply, {kF64}, Cost::kFp64, kScalar<multiply_double>},
    {kMultiplyAdd, {kF64}, Cost::kFp64, kScalar<fused_double>, kSigns},
    {kDivide, {kF64}, Cost::kFp64Divide, kScalar<divide_double>},
    {kSquareRoot, {kF64}, Cost::kFp64Sqrt, kScalar<root_double>},

    {kAdd, {kF32}, Cost::kFp32, kVector<modified_single::add>, kSaturated},
    {kSubtract, {kF32}, Cost::kFp32, kVector<modified_single::subtract>, kSaturated},
    {kMultiply, {kF32}, Cost::kFp32, kVector<modified_single::multiply>, kSaturated},
    {kMultiplyAdd,
     {kF32},
     Cost::kFp32,
     kVector<modified_single::multiply_add>,
     kSaturated | kSigns | kTruncatedProduct},
    {kAdd, kOneWord, Cost::kFp32, kBinary32, kClamped},
    {kSubtract, kOneWord, Cost::kFp32, kBinary32, kClamped},
    {kMultiply, kOneWord, Cost::kFp32, kBinary32, kClamped},
    {kMultiplyAdd, kOneWord, Cost::kFp32, kScalar<ternary<uint32_t>>,
     kClamped | kSigns | kTruncatedProduct},
    {kNegate, kOneWord, Cost::kFp32, kUnary32, kFlushToZero},
    {kAbsolute, kOneWord, Cost::kFp32, kUnary32, kFlushToZero},
    {kMinimum, kOneWord, Cost::kFp32, kBinary32, kExtreme},
    {kMaximum, kOneWord, Cost::kFp32, kBinary32, kExtreme},
    {kDivide, {kF32}, Cost::kFp32Divide, kVector<modified_single::divide>, kRounded},
    {kDivide, {kF32}, Cost::kFullDivide, kVector<modified_single::divide>, kRounded | kFullRange},
    {kReciprocal, {kF32}, Cost::kFp32Reciprocal, kVector<modified_single::reciprocal>, kRounded},
    {kSquareRoot, {kF32}, Cost::kFp32Sqrt, kVector<modified_single::root>, kRounded},
    {kCopySign, {kF32}, Cost::kLogic, kVector<copy_sign<uint32_t>>},

    {kDivide, {kF32}, Cost::kFastDivide, kVector<modified_single::divide>, kFast},
    {kReciprocal, {kF32}, Cost::kTranscendental, kVector<modified_single::reciprocal>, kFast},
    {kSquareRoot, {kF32}, Cost::kFastSqrt, kVector<modified_single::root>, kFast},
    {kReciprocalSquareRoot,
     {kF32},
     Cost::kTranscendental,
     kVector<modified_single::reciprocal_root>,
     kFast},
    {kSine, {kF32}, Cost::kRangeReduced, kScalar<modified_single::sine>, kFast},
    {kCosine, {kF32}, Cost::kRangeReduced, kScalar<modified_single::cosine>, kFast},
    {kLog2, {kF32}, Cost::kTranscendental, kScalar<modified_single::log2>, kFast},
    {kExp2, {kF32}, Cost::kExp2, kScalar<modified_single::exp2>, kFast},
    {kTanh, {kF32}, Cost::kTranscendental, kScalar<modified_single::tanh>, kApproximate},
    {kExp2, kHalves, Cost::kExp2, kUnary32, kFast},
    {kTanh, kHalves, Cost::kTranscendental, kUnary32, kApproximate},

    {kAdd, {kF64}, Cost::kFp64, kBinary64, kDirected},
    {kSubtract, {kF64}, Cost::kFp64, kBinary64, kDirected},
    {kMultiply, {kF64}, Cost::kFp64, kBinary64, kDirected},
    {kMultiplyAdd, {kF64}, Cost::kFp64, kScalar<ternary<uint64_t>>, kDirected},
    {kNegate, {kF64}, Cost::kFp64, kUnary64},
    {kAbsolute, {kF64}, Cost::kFp64, kUnary64},
    {kMinimum, {kF64}, Cost::kFp64, kBinary64},
    {kMaximum, {kF64}, Cost::kFp64, kBinary64},
    {kDivide, {kF64}, Cost::kFp64Divide, kBinary64, kDirected},
    {kSquareRoot, {kF64}, Cost::kFp64Sqrt, kUnary64, kDirected},
    {kReciprocal, {kF64}, Cost::kFp64Divide, kUnary64, kDirected},
    {kReciprocal, {kF64}, Cost::kTranscendental, kScalar<estimate_double>, kFast},
    {kReciprocalSquareRoot, {kF64}, Cost::kFp64Sqrt, kUnary64, kApproximate},
    {kReciprocalSquareRoot, {kF64}, Cost::kTranscendental, kScalar<estimate_double>, kFast},
    {kCopySign, {kF64}, Cost::kLogic, kScalar<copy_sign<uint64_t>>},
});

}  // namespace

std::span<const Form> float_forms() { return kFloatForms; }

}  // namespace warpsim
