// Math functions with an exact answer: rounding, remainders, and access to the representation.
#pragma once
#pragma clang system_header

#include "floating_point.h"

namespace __warpsim {

template <class Float>
WARPSIM_MATH Float round(Float x) {
  const Float whole = trunc(x);
  return unfused_add(fabs(x), -fabs(whole)) >= Float(0.5) ? whole + copysign(Float(1), x) : whole;
}

// A cast would be undefined out of range, where the instruction saturates.
WARPSIM_INTRINSIC long long llrint(float x) { return __float2ll_rn(x); }
WARPSIM_INTRINSIC long long llrint(double x) { return __double2ll_rn(x); }
template <class Float>
WARPSIM_INTRINSIC long lrint(Float x) {
  return llrint(x);
}
template <class Float>
WARPSIM_INTRINSIC long long llround(Float x) {
  return llrint(round(x));
}
template <class Float>
WARPSIM_INTRINSIC long lround(Float x) {
  return llround(x);
}

template <class Float>
WARPSIM_MATH bool is_odd_integer(Float x) {
  return fabs(fma(trunc(x * Float(0.5)), Float(-2), x)) == 1;
}

template <class Float>
WARPSIM_MATH Float modf(Float x, Float* whole) {
  *whole = trunc(x);
  return copysign(fabs(x) == kInfinity<Float> ? 0 : unfused_add(x, -*whole), x);
}

template <class Float>
WARPSIM_MATH Float frexp(Float x, int* exponent) {
  *exponent = 0;
  if (!is_finite_nonzero(x)) return x;
  const Decomposed<Float> parts = decompose(fabs(x), Float(0.5));
  *exponent = parts.exponent;
  return copysign(parts.significand, x);
}

template <class Float>
WARPSIM_MATH Float ldexp(Float x, long shift) {
  const auto limited = [](long n, int bound) {
    return int(n < -bound ? -bound : n > bound ? bound : n);
  };
  int exponent;
  const Float significand = frexp(x, &exponent);
  exponent += limited(shift, 4 * kBias<Float>);
  return scale(significand, limited(exponent, kBias<Float> + 2 * kFractionBits<Float>));
}

template <class Float>
WARPSIM_MATH int ilogb(Float x) {
  if (is_finite_nonzero(x)) return decompose(fabs(x), Float(1)).exponent;
  return fabs(x) == kInfinity<Float> ? __INT_MAX__ : -__INT_MAX__ - 1;
}

template <class Float>
WARPSIM_MATH Float logb(Float x) {
  if (is_finite_nonzero(x)) return Float(ilogb(x));
  return x == 0 ? -kInfinity<Float> : fabs(x);
}

template <class Float>
WARPSIM_MATH Float nextafter(Float x, Float target) {
  if (x != x || target != target) return kNan<Float>;
  if (x == target) return target;
  if (x == 0) return copysign(from_bits<Float>(1), target);
  const bool away_from_zero = (x < target) == (x > 0);
  return from_bits<Float>(away_from_zero ? to_bits(x) + 1 : to_bits(x) - 1);
}

template <class Float>
WARPSIM_MATH Float fdim(Float x, Float y) {
  return x <= y ? 0 : x - y;
}

template <class Float>
struct Division {
  Float rest;
  unsigned quotient;  // its low 32 bits
};

/// Long division of finite x >= 0 by y > 0, nearly a significand's worth of quotient a step.
template <class Float>
WARPSIM_MATH Division<Float> long_division(Float x, Float y) {
  constexpr int kStepBits = kFractionBits<Float> - 2;
  unsigned quotient = 0;
  while (x >= y) {
    const int shift = x < y * power_of_two<Float>(kStepBits) ? 0 : ilogb(x) - ilogb(y) - kStepBits;
    const Float divisor = shift == 0 ? y : ldexp(y, shift);
    Float digits = trunc(x / divisor);
    x = fma(-digits, divisor, x);
    if (x < 0) {  // the division rounded up to an integer
      x = unfused_add(x, divisor);
      digits -= 1;
    }
    if (shift < 32) quotient += unsigned(Bits<Float>(digits)) << shift;
  }
  return {x, quotient};
}

template <class Float>
WARPSIM_MATH bool has_remainder(Float x, Float y) {
  return fabs(x) < kInfinity<Float> && fabs(y) > 0;
}

template <class Float>
WARPSIM_MATH Float fmod(Float x, Float y) {
  return has_remainder(x, y) ? copysign(long_division(fabs(x), fabs(y)).rest, x) : kNan<Float>;
}

template <class Float>
WARPSIM_MATH Float remquo(Float x, Float y, int* low_quotient) {
  *low_quotient = 0;
  if (!has_remainder(x, y)) return kNan<Float>;
  auto [rest, quotient] = long_division(fabs(x), fabs(y));
  const Float shortfall = fabs(y) - rest;
  if (rest > shortfall || (rest == shortfall && quotient % 2 == 1)) {
    rest = -shortfall;
    ++quotient;
  }
  *low_quotient = (x < 0) == (y < 0) ? int(quotient % 8) : -int(quotient % 8);
  return __builtin_signbit(x) ? -rest : rest;
}

template <class Float>
WARPSIM_MATH Float remainder(Float x, Float y) {
  int unused;
  return remquo(x, y, &unused);
}

}  // namespace __warpsim
