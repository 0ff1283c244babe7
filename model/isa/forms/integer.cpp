#include <algorithm>
#include <limits>

#include "isa/forms/forms.h"
#include "isa/forms/lanewise.h"

namespace warpsim {
namespace {

/// Holds any product of two T.
template <class T>
using Wide = std::conditional_t<sizeof(T) == 8,
                                std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>,
                                std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>;

template <class T>
T wrapping_add(T a, T b) {
  return static_cast<T>(static_cast<std::make_unsigned_t<T>>(a) +
                        static_cast<std::make_unsigned_t<T>>(b));
}

uint32_t move(uint32_t a) { return a; }
WordPair move_pair(WordPair a) { return a; }
WordPair add_pairs(WordPair a, WordPair b) {
  const uint32_t low = a.low + b.low;
  return {low, a.high + b.high + (low < a.low ? 1 : 0)};
}
WordPair subtract_pairs(WordPair a, WordPair b) {
  return {a.low - b.low, a.high - b.high - (a.low < b.low ? 1 : 0)};
}
uint32_t negate(uint32_t a) { return -a; }

template <class Word>
Word subtract(Word a, Word b) {
  return a - b;
}
template <class Word>
Word multiply(Word a, Word b) {
  return a * b;
}
template <class Word>
Word multiply_add(Word a, Word b, Word c) {
  return a * b + c;
}

uint32_t add_three(const Operation& operation, uint32_t a, uint32_t b, uint32_t c) {
  const auto term = [&](uint32_t value, uint32_t slot) {
    const uint32_t negated = uint32_t{operation.variant} >> slot & 1;
    return (value ^ -negated) + negated;
  };
  return term(a, 0) + term(b, 1) + term(c, 2);
}

int32_t saturated(int64_t value) {
  return static_cast<int32_t>(std::clamp<int64_t>(value, std::numeric_limits<int32_t>::min(),
                                                  std::numeric_limits<int32_t>::max()));
}
int32_t add_saturating(int32_t a, int32_t b) { return saturated(int64_t{a} + b); }
int32_t subtract_saturating(int32_t a, int32_t b) { return saturated(int64_t{a} - b); }

Flagged<uint32_t> add_carry(uint32_t a, uint32_t b, uint32_t carry) {
  const uint32_t sum = a + b + carry;
  return {sum, (((a & b) | ((a | b) & ~sum)) >> 31) != 0};
}

// The flag is set if there is no borrow. nvcc's 128-bit division passes it from subc to addc.
Flagged<uint32_t> subtract_carry(uint32_t a, uint32_t b, uint32_t carry) {
  return add_carry(a, ~b, carry);
}

template <class T>
T multiply_high(T a, T b) {
  return static_cast<T>(Wide<T>{a} * b >> (8 * sizeof(T)));
}

template <class T>
T multiply_add_high(T a, T b, T c) {
  return wrapping_add(multiply_high(a, b), c);
}

int32_t multiply_add_high_saturating(int32_t a, int32_t b, int32_t c) {
  return add_saturating(multiply_high(a, b), c);
}

template <class T>
using Doubled = std::conditional_t<sizeof(T) == 2, uint32_t, uint64_t>;

template <class T>
Doubled<T> multiply_wide(T a, T b) {
  return static_cast<Doubled<T>>(Wide<T>{a} * b);
}

template <class T>
Doubled<T> multiply_add_wide(T a, T b, Doubled<T> c) {
  return multiply_wide(a, b) + c;
}

template <class T>
WordPair multiply_add_pair(T a, T b, WordPair c) {
  return add_pairs({multiply(static_cast<uint32_t>(a), static_cast<uint32_t>(b)),
                    static_cast<uint32_t>(multiply_high(a, b))},
                   c);
}

template <class T>
Wide<T> product24(T a, T b) {
  const auto low24 = [](T value) { return static_cast<T>(static_cast<uint32_t>(value) << 8) >> 8; };
  return Wide<T>{low24(a)} * low24(b);
}

template <class T>
uint32_t multiply_add24(T a, T b, uint32_t c) {
  return static_cast<uint32_t>(product24(a, b)) + c;
}

template <class T>
uint32_t multiply_add_high24(T a, T b, uint32_t c) {
  return static_cast<uint32_t>(product24(a, b) >> 16) + c;
}

int32_t multiply_add_high24_saturating(int32_t a, int32_t b, int32_t c) {
  return add_saturating(static_cast<int32_t>(product24(a, b) >> 16), c);
}

uint32_t multiply_add_halves(const Operation& operation, uint32_t a, uint32_t b, uint32_t c) {
  const auto half = [&](uint32_t word, uint32_t slot) {
    return word >> (uint32_t{operation.variant} >> slot & 1) * 16 & 0xffff;
  };
  return half(a, 0) * half(b, 1) + c;
}

// PTX leaves division by zero open. Silicon gives all ones, for the remainder too.
template <class T>
T divide(T a, T b) {
  return static_cast<T>(b == 0 ? ~Wide<T>{0} : Wide<T>{a} / b);
}

template <class T>
T remainder_of(T a, T b) {
  return static_cast<T>(b == 0 ? ~Wide<T>{0} : Wide<T>{a} % b);
}

template <class T>
T absolute(T a) {
  return a < 0 ? wrapping_add<T>(~a, 1) : a;
}

template <class T>
T minimum(T a, T b) {
  return a < b ? a : b;
}

template <class T>
T maximum(T a, T b) {
  return a < b ? b : a;
}

template <class T>
T absolute_difference_add(T a, T b, T c) {
  return static_cast<T>(Wide<T>{maximum(a, b)} - minimum(a, b) + c);
}

uint32_t field(uint32_t word, uint32_t index, uint32_t width, Type type) {
  const uint32_t at_top = word << (32 - width * (index + 1));
  return is_signed(type) ? static_cast<uint32_t>(static_cast<int32_t>(at_top) >> (32 - width))
                         : at_top >> (32 - width);
}

/// The absolute differences of unsigned fields, each in its place or added to `c`.
template <bool kSummed>
uint32_t packed_difference(const Operation& operation, uint32_t a, uint32_t b, uint32_t c) {
  const uint32_t width = operation.variant;
  uint32_t result = kSummed ? c : 0;
  for (uint32_t i = 0; i < 32 / width; ++i) {
    const uint32_t difference =
        absolute_difference_add(field(a, i, width, Type::kU32), field(b, i, width, Type::kU32), 0U);
    result += difference << (kSummed ? 0 : i * width);
  }
  return result;
}

/// Multiplies the kTerms fields of `a` by as many bytes of `b`, from kFirstByte on.
template <uint32_t kTerms, uint32_t kFirstByte>
uint32_t dot_product(const Operation& operation, uint32_t a, uint32_t b, uint32_t sum) {
  for (uint32_t i = 0; i < kTerms; ++i) {
    sum += field(a, i, 32 / kTerms, operation.type) *
           field(b, kFirstByte + i, 8, operation.source_type);
  }
  return sum;
}

using enum Opcode;
using enum Type;
using Cost = CostClass;

constexpr auto kIntegerForms = std::to_array<Form>({
    {kMove, {kU32}, Cost::kSimple, kVector<move>},
    {kPointer, {kU32}, Cost::kSimple, kVector<move>},
    {kAdd, kInt16 | kInt32, Cost::kSimple, kVector<wrapping_add<uint32_t>>},
    {kAdd, {kS32}, Cost::kSimple, kScalar<add_saturating>, kSaturate},
    {kSubtract, kInt16 | kInt32, Cost::kSimple, kVector<subtract<uint32_t>>},
    {kSubtract, {kS32}, Cost::kSimple, kScalar<subtract_saturating>, kSaturate},
    {kAddCarry, kInt32, Cost::kSimple, kVector<add_carry>},
    {kSubtractCarry, kInt32, Cost::kSimple, kVector<subtract_carry>},
    {kAddThree, kInt32, Cost::kLogic, kVector<add_three>},
    {kNegate, {kS16, kS32}, Cost::kSimple, kVector<negate>},

    {kMultiply, kInt16, Cost::kMultiply24, kVector<multiply<uint32_t>>},
    {kMultiply, kInt32, Cost::kMultiply, kVector<multiply<uint32_t>>},
    {kMultiplyAdd, kInt16, Cost::kMultiply24, kVector<multiply_add<uint32_t>>},
    {kMultiplyAdd, kInt32, Cost::kMultiplyAdd, kVector<multiply_add<uint32_t>>},
    {kMultiplyHigh, {kU16}, Cost::kMultiply24, kScalar<multiply_high<uint16_t>>},
    {kMultiplyHigh, {kS16}, Cost::kMultiply24, kScalar<multiply_high<int16_t>>},
    {kMultiplyHigh, {kU32}, Cost::kMultiplyHigh, kVector<multiply_high<uint32_t>>},
    {kMultiplyHigh, {kS32}, Cost::kMultiplyHighSigned, kVector<multiply_high<int32_t>>},
    {kMultiplyHigh, {kU64}, Cost::kMultiplyHigh, kScalar<multiply_high<uint64_t>>},
    {kMultiplyHigh, {kS64}, Cost::kMultiplyHigh, kScalar<multiply_high<int64_t>>},
    {kMultiplyAddHigh, {kU16}, Cost::kMultiply24, kScalar<multiply_add_high<uint16_t>>},
    {kMultiplyAddHigh, {kS16}, Cost::kMultiply24, kScalar<multiply_add_high<int16_t>>},
    {kMultiplyAddHigh, {kU32}, Cost::kMultiplyHigh, kVector<multiply_add_high<uint32_t>>},
    {kMultiplyAddHigh, {kS32}, Cost::kMultiplyHighSigned, kScalar<multiply_add_high<int32_t>>},
    {kMultiplyAddHigh,
     {kS32},
     Cost::kMultiplyHighSigned,
     kScalar<multiply_add_high_saturating>,
     kSaturate},
    {kMultiplyAddHigh, {kU64}, Cost::kMultiplyHigh, kScalar<multiply_add_high<uint64_t>>},
    {kMultiplyAddHigh, {kS64}, Cost::kMultiplyHigh, kScalar<multiply_add_high<int64_t>>},
    {kMultiplyWide, {kU16}, Cost::kMultiply24, kVector<multiply_wide<uint16_t>>},
    {kMultiplyWide, {kS16}, Cost::kMultiply24, kVector<multiply_wide<int16_t>>},
    {kMultiplyAddWide, {kU16}, Cost::kMultiply24, kScalar<multiply_add_wide<uint16_t>>},
    {kMultiplyAddWide, {kS16}, Cost::kMultiply24, kScalar<multiply_add_wide<int16_t>>},
    // The cost of these is that of their low word. Lowering adds the high word's.
    {kMove, {kU64}, Cost::kSimple, kVector<move_pair>},
    {kAdd, kInt64, Cost::kSimple, kVector<add_pairs>},
    {kSubtract, kInt64, Cost::kSimple, kVector<subtract_pairs>},
    {kMultiply, kInt64, Cost::kMultiply, kVector<multiply<uint64_t>>},
    {kMultiplyAdd, kInt64, Cost::kMultiplyAdd, kVector<multiply_add<uint64_t>>},
    {kMultiplyWide, {kU32}, Cost::kMultiply, kVector<multiply_wide<uint32_t>>},
    {kMultiplyWide, {kS32}, Cost::kMultiply, kVector<multiply_wide<int32_t>>},
    {kMultiplyAddWide, {kU32}, Cost::kMultiplyAdd, kVector<multiply_add_pair<uint32_t>>},
    {kMultiplyAddWide, {kS32}, Cost::kMultiplyAdd, kVector<multiply_add_pair<int32_t>>},

    {kMultiplyAdd24, {kU32}, Cost::kMultiply24, kVector<multiply_add24<uint32_t>>},
    {kMultiplyAdd24, {kS32}, Cost::kMultiply24, kVector<multiply_add24<int32_t>>},
    {kMultiplyAddHigh24, {kU32}, Cost::kMultiply24, kScalar<multiply_add_high24<uint32_t>>},
    {kMultiplyAddHigh24, {kS32}, Cost::kMultiply24, kScalar<multiply_add_high24<int32_t>>},
    {kMultiplyAddHigh24,
     {kS32},
     Cost::kMultiply24,
     kScalar<multiply_add_high24_saturating>,
     kSaturate},
    {kMultiplyAddHalves, {kU32}, Cost::kMultiply24, kVector<multiply_add_halves>},
    {kPackedDifference, {kU32}, Cost::kSimple, kScalar<packed_difference<false>>},
    {kPackedDifferenceSum, {kU32}, Cost::kSimple, kScalar<packed_difference<true>>},
    {kDotProduct4, kInt32, Cost::kMultiply, kScalar<dot_product<4, 0>>},
    {kDotProduct2Low, kInt32, Cost::kMultiply, kScalar<dot_product<2, 0>>},
    {kDotProduct2High, kInt32, Cost::kMultiply, kScalar<dot_product<2, 2>>},

    {kDivide, {kU16}, Cost::kDivide, kScalar<divide<uint16_t>>},
    {kDivide, {kS16}, Cost::kDivideSigned, kScalar<divide<int16_t>>},
    {kDivide, {kU32}, Cost::kDivide, kScalar<divide<uint32_t>>},
    {kDivide, {kS32}, Cost::kDivideSigned, kScalar<divide<int32_t>>},
    {kDivide, {kU64}, Cost::kDivide64, kScalar<divide<uint64_t>>},
    {kDivide, {kS64}, Cost::kDivide64, kScalar<divide<int64_t>>},
    {kRemainder, {kU16}, Cost::kRemainder, kScalar<remainder_of<uint16_t>>},
    {kRemainder, {kS16}, Cost::kRemainderSigned, kScalar<remainder_of<int16_t>>},
    {kRemainder, {kU32}, Cost::kRemainder, kScalar<remainder_of<uint32_t>>},
    {kRemainder, {kS32}, Cost::kRemainderSigned, kScalar<remainder_of<int32_t>>},
    {kRemainder, {kU64}, Cost::kDivide64, kScalar<remainder_of<uint64_t>>},
    {kRemainder, {kS64}, Cost::kDivide64, kScalar<remainder_of<int64_t>>},

    {kAbsolute, {kS16}, Cost::kLogic, kScalar<absolute<int16_t>>},
    {kAbsolute, {kS32}, Cost::kLogic, kVector<absolute<int32_t>>},
    {kAbsolute, {kS64}, Cost::kInt64, kScalar<absolute<int64_t>>},
    {kMinimum, {kU16}, Cost::kLogic, kScalar<minimum<uint16_t>>},
    {kMinimum, {kS16}, Cost::kLogic, kScalar<minimum<int16_t>>},
    {kMinimum, {kU32}, Cost::kLogic, kVector<minimum<uint32_t>>},
    {kMinimum, {kS32}, Cost::kLogic, kVector<minimum<int32_t>>},
    {kMinimum, {kU64}, Cost::kInt64, kScalar<minimum<uint64_t>>},
    {kMinimum, {kS64}, Cost::kInt64, kScalar<minimum<int64_t>>},
    {kMaximum, {kU16}, Cost::kLogic, kScalar<maximum<uint16_t>>},
    {kMaximum, {kS16}, Cost::kLogic, kScalar<maximum<int16_t>>},
    {kMaximum, {kU32}, Cost::kLogic, kVector<maximum<uint32_t>>},
    {kMaximum, {kS32}, Cost::kLogic, kVector<maximum<int32_t>>},
    {kMaximum, {kU64}, Cost::kInt64, kScalar<maximum<uint64_t>>},
    {kMaximum, {kS64}, Cost::kInt64, kScalar<maximum<int64_t>>},
    {kAbsoluteDifferenceAdd, {kU16}, Cost::kSimple, kScalar<absolute_difference_add<uint16_t>>},
    {kAbsoluteDifferenceAdd, {kS16}, Cost::kSimple, kScalar<absolute_difference_add<int16_t>>},
    {kAbsoluteDifferenceAdd, {kU32}, Cost::kSimple, kScalar<absolute_difference_add<uint32_t>>},
    {kAbsoluteDifferenceAdd, {kS32}, Cost::kSimple, kScalar<absolute_difference_add<int32_t>>},
    {kAbsoluteDifferenceAdd, {kU64}, Cost::kInt64, kScalar<absolute_difference_add<uint64_t>>},
    {kAbsoluteDifferenceAdd, {kS64}, Cost::kInt64, kScalar<absolute_difference_add<int64_t>>},
});

}  // namespace

std::span<const Form> integer_forms() { return kIntegerForms; }

}  // namespace warpsim
