// Exponentials, logarithms and pow.
#pragma once
#pragma clang system_header

#include "exact_math.h"
#include "extended_precision.h"
#include "polynomials.h"

namespace __warpsim {

/// A power of two far enough out that it, and its reciprocal, leave the format with room to spare.
template <class Float>
constexpr Float kOctaveLimit = kBias<Float> + 4 * kFractionBits<Float>;

/// e^x = 2^octaves (1 + head + tail), where head is exact and tail is small beside it.
template <class Float>
struct ExpParts {
  int octaves;
  Float head, tail;
};

template <class Float>
WARPSIM_MATH ExpParts<Float> exp_parts(Wide<Float> x) {
  const Float limited = clamp_magnitude(x.high, kOctaveLimit<Float> * kLn2<Float>.high);
  const Nearest<Float> octaves = nearest_to_product(limited, kLog2OfE<Float>.high);
  const Float head = fma(octaves.value, -kLn2<Float>.high, limited);
  const Float low = fma(octaves.value, -kLn2<Float>.low, limited == x.high ? x.low : 0);
  const Float r = head + low;
  return {octaves.integer, head, fma(r * r, exp_series(r), low)};
}

/// e^x 2^extra_octaves, within an ulp and without overflow on the way.
template <class Float>
WARPSIM_MATH Float exp_of_wide(Wide<Float> x, int extra_octaves = 0) {
  const ExpParts<Float> parts = exp_parts(x);
  const Wide<Float> leading = ordered_sum(Float(1), parts.head);
  return scale(leading.high + (leading.low + parts.tail), parts.octaves + extra_octaves);
}

/// base^x on the SFU, which is given only the fraction of x log2(base) so that none of it is lost.
WARPSIM_MATH float sfu_power(Wide<float> log2_base, float x) {
  x = clamp_magnitude(x, kOctaveLimit<float> / log2_base.high);
  const Nearest<float> octaves = nearest_to_product(x, log2_base.high);
  const float fraction = fma(x, log2_base.low, fma(x, log2_base.high, -octaves.value));
  return scale(sfu_exp2(fraction), octaves.integer);
}

WARPSIM_MATH float exp(float x) { return sfu_power(kLog2OfE<float>, x); }
WARPSIM_MATH float exp2(float x) { return sfu_exp2(x); }
WARPSIM_MATH float exp10(float x) { return sfu_power(kLog2Of10<float>, x); }
WARPSIM_MATH double exp(double x) { return exp_of_wide(widened(x)); }
WARPSIM_MATH double exp2(double x) { return exp_of_wide(multiply(kLn2<double>, x)); }
WARPSIM_MATH double exp10(double x) { return exp_of_wide(multiply(kLn10<double>, x)); }

template <class Float>
WARPSIM_MATH Float expm1(Float x) {
  constexpr Float kOneIsNegligible = 40;
  if (x > kOneIsNegligible) return exp_of_wide(widened(x));
  const ExpParts<Float> parts = exp_parts(widened(clamp_magnitude(x, kOneIsNegligible)));
  const Float power = power_of_two<Float>(parts.octaves);
  return copysign(fma(power, parts.tail, fma(power, parts.head, power - 1)), x);
}

/// s = f / (2 + f), which turns log(1 + f) into the fast-converging 2 atanh(s).
template <class Float>
WARPSIM_MATH Wide<Float> atanh_argument(Float f) {
  const Float reciprocal = quick_reciprocal(2 + f);
  const Float s = unfused_multiply(f, reciprocal);
  return {s, fma(-s, f, fma(s, Float(-2), f)) * reciprocal};
}

// log(1 + f) for 1 + f in [sqrt(1/2), sqrt(2)], as an exact leading term and a smaller rest.
WARPSIM_MATH Wide<float> log_near_one(float f) { return {f, f * f * log1p_series(f)}; }
WARPSIM_MATH Wide<double> log_near_one(double f) {
  const Wide<double> s = atanh_argument(f);
  const double z = s.high * s.high;
  return {2 * s.high, 2 * fma(s.high * z, fma(z, atanh_series(z), kThird<double>.high), s.low)};
}

/// A positive finite x as 2^exponent (1 + significand), with 1 + significand as near 1 as possible.
template <class Float>
WARPSIM_MATH Decomposed<Float> log_reduce(Float x) {
  const Decomposed<Float> parts = decompose(x, kSqrt2<Float>.high / 2);
  return {parts.significand - 1, parts.exponent};
}

/// octaves ln(2) + x for |x| < ln(2), not normalized.
template <class Float>
WARPSIM_MATH Wide<Float> add_octaves(int octaves, Wide<Float> x) {
  const Float count = Float(octaves);
  const Float high = fma(count, kLn2<Float>.high, x.high);
  const Float rounding = fma(count, kLn2<Float>.high, -high) + x.high;
  return {high, fma(count, kLn2<Float>.low, x.low) + rounding};
}

/// `logarithm` if x is positive and finite, otherwise what every logarithm gives for x.
template <class Float>
WARPSIM_MATH Float log_or_special(Float x, Float logarithm) {
  if (x > 0 && x < kInfinity<Float>) return logarithm;
  return x == 0 ? -kInfinity<Float> : x > 0 ? x : kNan<Float>;
}

template <class Float>
WARPSIM_MATH Float log(Float x) {
  const auto [f, octaves] = log_reduce(x);
  return log_or_special(x, rounded(add_octaves(octaves, log_near_one(f))));
}

template <class Float>
WARPSIM_MATH Float log_in_base(Float x, Wide<Float> log_of_2, Wide<Float> log_of_e) {
  const auto [f, octaves] = log_reduce(x);
  const Wide<Float> natural = log_near_one(f);
  const Float count = Float(octaves);
  const Float small_terms =
      fma(natural.low, log_of_e.high, fma(natural.high, log_of_e.low, count * log_of_2.low));
  return log_or_special(x,
                        fma(count, log_of_2.high, fma(natural.high, log_of_e.high, small_terms)));
}

template <class Float>
WARPSIM_MATH Float log2(Float x) {
  return log_in_base(x, widened(Float(1)), kLog2OfE<Float>);
}

template <class Float>
WARPSIM_MATH Float log10(Float x) {
  return log_in_base(x, kLog10Of2<Float>, kLog10OfE<Float>);
}

template <class Float>
WARPSIM_MATH Float log1p(Float x) {
  const Float sum = unfused_add(x, Float(1));
  const auto [f, octaves] = log_reduce(sum);
  Wide<Float> natural = log_near_one(octaves == 0 ? x : f);
  if (octaves != 0) natural.low += unfused_add(x, 1 - sum) * quick_reciprocal(sum);
  return copysign(log_or_special(sum, rounded(add_octaves(octaves, natural))), x);
}

/// log(x) of a positive finite x with about ten bits to spare, which an exponential will use up.
template <class Float>
WARPSIM_MATH Wide<Float> wide_log(Float x) {
  const auto [f, octaves] = log_reduce(x);
  const Wide<Float> s = atanh_argument(f);
  const Wide<Float> z = multiply(s, s);
  const Wide<Float> series =
      ordered_sum(kThird<Float>.high, fma(z.high, atanh_series(z.high), kThird<Float>.low));
  const Wide<Float> half_log = add(s, multiply(multiply(s, z), series));
  return add(multiply(kLn2<Float>, Float(octaves)),
             Wide<Float>{2 * half_log.high, 2 * half_log.low});
}

template <class Float>
WARPSIM_MATH Float pow(Float x, Float y) {
  if (x == 1 || y == 0) return 1;
  const Float base = fabs(x);
  Float magnitude;
  if (is_finite_nonzero(base) && fabs(y) < kInfinity<Float>) {
    if (x < 0 && y != trunc(y)) return kNan<Float>;
    magnitude = exp_of_wide(multiply(wide_log(base), y));
  } else if (x != x || y != y) {
    return kNan<Float>;
  } else {
    magnitude = base == 1 ? 1 : (base > 1) == (y > 0) ? kInfinity<Float> : 0;
  }
  return is_odd_integer(y) ? copysign(magnitude, x) : magnitude;
}

}  // namespace __warpsim
