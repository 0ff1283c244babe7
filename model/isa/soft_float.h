#pragma once

#include <cstdint>

#include "isa/operation.h"

// IEEE 754 arithmetic in integers, for the roundings and formats that the host lacks. An operation
// is exact, or keeps a sticky bit far below any format's precision; encode() rounds once.
namespace warpsim {

struct FloatFormat {
  int exponent_bits;
  int fraction_bits;

  [[nodiscard]] constexpr uint64_t sign_bit() const {
    return uint64_t{1} << (exponent_bits + fraction_bits);
  }
  [[nodiscard]] constexpr uint64_t smallest_normal() const { return uint64_t{1} << fraction_bits; }
  [[nodiscard]] constexpr uint64_t quiet_bit() const { return smallest_normal() / 2; }
  [[nodiscard]] constexpr uint64_t infinity() const { return sign_bit() - smallest_normal(); }
  [[nodiscard]] constexpr uint64_t canonical_nan() const { return sign_bit() - 1; }
  [[nodiscard]] constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  [[nodiscard]] constexpr uint64_t one() const {
    return static_cast<uint64_t>(bias()) << fraction_bits;
  }
  [[nodiscard]] constexpr uint64_t magnitude(uint64_t bits) const {
    return bits & (sign_bit() - 1);
  }
  [[nodiscard]] constexpr bool is_nan(uint64_t bits) const { return magnitude(bits) > infinity(); }

  /// A denormal becomes a zero of its sign.
  [[nodiscard]] constexpr uint64_t flushed(uint64_t bits) const {
    return magnitude(bits) < smallest_normal() ? bits & sign_bit() : bits;
  }
};

constexpr FloatFormat format_of(Type type) {
  switch (element_of(type)) {
    case Type::kF16:
      return {5, 10};
    case Type::kBf16:
      return {8, 7};
    case Type::kTf32:
      return {8, 10};
    case Type::kF64:
      return {11, 52};
    default:
      return {8, 23};
  }
}

/// A finite value is significand * 2^exponent.
struct Real {
  enum class Kind : uint8_t { kFinite, kInfinite, kNan };
  Kind kind = Kind::kFinite;
  bool negative = false;
  int exponent = 0;
  __uint128_t significand = 0;

  [[nodiscard]] bool is_zero() const { return kind == Kind::kFinite && significand == 0; }
  [[nodiscard]] bool is_infinite() const { return kind == Kind::kInfinite; }
  [[nodiscard]] bool is_nan() const { return kind == Kind::kNan; }
};

Real decode(FloatFormat format, uint64_t bits);

/// With `flush`, a result that is tiny after rounding with an unbounded exponent becomes zero.
uint64_t encode(FloatFormat format, const Real& value, Rounding rounding, bool flush);

/// Applies .sat, .relu and .satfinite to an encoded result.
uint64_t clamped(FloatFormat format, const Operation& operation, uint64_t bits);

/// `rounding` only decides the sign of an exact zero.
Real sum(Real a, Real b, Rounding rounding);
/// The operands of these three must come from decode().
Real product(const Real& a, const Real& b);
Real quotient(Real a, Real b);
Real square_root(Real a);

Real round_to_integral(Real a, Rounding rounding);

/// The nearest double, which is exact for a decoded value.
double to_double(const Real& value);

}  // namespace warpsim
