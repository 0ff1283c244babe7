// The error function, the normal distribution, and their inverses.
#pragma once
#pragma clang system_header

#include "exponential.h"

namespace __warpsim {

template <class Float>
constexpr Float kHalfSqrtPi = Float(0.886226925452758);

/// erfcx(x) = e^(x^2) erfc(x) for x >= 0. The change of variable folds the half line onto [-1, 1].
template <class Float>
WARPSIM_MATH Float positive_erfcx(Float x) {
  if (x > kAllIntegers<Float> * 16) return Float(0.5641895835477563) / x;
  const Float q = rounded(divide(exact_sum(x, Float(-3)), exact_sum(x, Float(3))));
  return rounded(divide(ordered_sum(Float(1), erfcx_series(q)), exact_sum(Float(1), 2 * x)));
}

template <class Float>
WARPSIM_MATH Float erfcx(Float x) {
  const Float positive = positive_erfcx(fabs(x));
  return x < 0 ? exp_of_wide(exact_product(x, x), 1) - positive : positive;
}

template <class Float>
WARPSIM_MATH Float erfc(Float x) {
  const Float tail = exp_of_wide(exact_product(x, -x)) * positive_erfcx(fabs(x));
  return x < 0 ? 2 - tail : tail;
}

// erfc(x) for x >= 1, just well enough to subtract from 1.
WARPSIM_MATH float erf_shortfall(float x) {
  return sfu_exp2(log2_erfc_series(clamp_magnitude(x, 4.0f) - 1));
}
WARPSIM_MATH double erf_shortfall(double x) { return erfc(x); }

template <class Float>
WARPSIM_MATH Float erf(Float x) {
  const Float z = x * x;
  return z < 1 ? fma(x, erf_series(z), x) : copysign(1 - erf_shortfall(fabs(x)), x);
}

// Not erfc(-x / sqrt(2)) / 2, whose exponential would magnify the rounding of the argument.
template <class Float>
WARPSIM_MATH Float normcdf(Float x) {
  const Float tail = exp_of_wide(exact_product(x, -x / 2), -1) *
                     positive_erfcx(fabs(x) * (kSqrt2<Float>.high / 2));
  return x < 0 ? tail : 1 - tail;
}

/// erfinv(p) to single precision for p in [0, 1), given w = -log(1 - p^2).
template <class Float>
WARPSIM_MATH Float estimate_erfinv(Float p, float w) {
  if (w < 4) return p * erfinv_central_series(w - 2);
  if (w < 40) return sqrt(w) * erfinv_tail_series(log(w) - 2.5f);
  return sqrt(w) * erfinv_far_tail_series(log(w) - 5.0f);
}

/// The x >= 0 with erf(x) = p and erfc(x) = complement. The smaller of the two must be exact.
template <class Float>
WARPSIM_MATH Float invert_erf(Float p, Float complement) {
  if (!(complement > 0)) return complement == 0 ? kInfinity<Float> : kNan<Float>;
  const Float one_minus_square =
      p < complement ? fma(-p, p, Float(1)) : fma(-complement, complement, 2 * complement);
  Float x = estimate_erfinv(p, float(-log(one_minus_square)));
  if constexpr (!kIsSingle<Float>) {
    // Newton's step and the next two terms of the inverse's Taylor series complete the digits.
    // Far out e^(x^2) alone would overflow, so it lends 64 octaves to the complement.
    const Float growth = exp_of_wide(exact_product(x, x), -64);
    const Float excess = p < Float(0.8) ? fma(x, erf_series(x * x), x - p) * (growth * 0x1p64)
                                        : fma(complement * 0x1p64, growth, -positive_erfcx(x));
    const Float step = -excess * kHalfSqrtPi<Float>;
    x += fma(step * step, fma(step, fma(4 * x, x, Float(1)) * kThird<Float>.high, x), step);
  }
  return x;
}

template <class Float>
WARPSIM_MATH Float erfinv(Float p) {
  return copysign(invert_erf(fabs(p), 1 - fabs(p)), p);
}

template <class Float>
WARPSIM_MATH Float erfcinv(Float complement) {
  const Float p = unfused_add(Float(1), -complement);
  return copysign(invert_erf(fabs(p), p < 0 ? 1 + p : complement), p);
}

template <class Float>
WARPSIM_MATH Float normcdfinv(Float probability) {
  const Float x = erfcinv(2 * probability);
  return x == 0                        ? 0
         : fabs(x) == kInfinity<Float> ? -x
                                       : fma(x, -kSqrt2<Float>.high, x * -kSqrt2<Float>.low);
}

}  // namespace __warpsim
