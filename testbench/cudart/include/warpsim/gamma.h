// The gamma function and its logarithm.
#pragma once
#pragma clang system_header

#include "exponential.h"
#include "trigonometric.h"

namespace __warpsim {

/// Stirling's formula for lgamma(x), for x >= 8 and small enough not to overflow.
template <class Float>
WARPSIM_MATH Wide<Float> stirling(Float x) {
  const Float reciprocal = quick_reciprocal(x);
  const Float correction =
      fma(reciprocal, stirling_series(reciprocal * reciprocal), kLnSqrt2Pi<Float>.low);
  const Wide<Float> leading = multiply(wide_log(x), ordered_sum(x, Float(-0.5)));
  return add(add(leading, widened(-x)), Wide<Float>{kLnSqrt2Pi<Float>.high, correction});
}

/// (f + first) (f + first + 1) ... (f + last), where each factor is exact.
template <class Float>
WARPSIM_MATH Wide<Float> rising_product(Float f, Float first, Float last) {
  Wide<Float> product = widened(Float(1));
  for (Float offset = first; offset <= last; offset += 1) product = multiply(product, f + offset);
  return product;
}

/// Steps from gamma(1 + f) to x by the recurrence, which keeps the factorials exact.
template <class Float>
WARPSIM_MATH Float gamma_by_recurrence(Float x) {
  const Float whole = rint(x), f = unfused_add(x, -whole);
  const Wide<Float> reciprocal =
      ordered_sum(Float(1), unfused_multiply(f, reciprocal_gamma_series(f)));
  if (whole >= 1) return rounded(divide(rising_product(f, Float(1), whole - 1), reciprocal));
  return 1 / rounded(multiply(rising_product(f, whole, Float(0)), reciprocal));
}

template <class Float>
WARPSIM_MATH Float tgamma(Float x) {
  constexpr Float kRecurrenceLimit = 24;
  constexpr Float kOutOfRange = 256;
  if (x == 0) return 1 / x;
  if (x != x || (x < 0 && x == trunc(x))) return kNan<Float>;
  if (fabs(x) < kRecurrenceLimit) return gamma_by_recurrence(x);
  const Wide<Float> logarithm = stirling(fmin(fabs(x), kOutOfRange));
  if (x > 0) return exp_of_wide(logarithm);
  // Reflection: gamma(x) gamma(-x) = pi / (-x sin(pi x)).
  const Float factor = rounded(divide(exact_product(-x, sinpi(x)), kPi<Float>));
  return copysign(exp_of_wide(negated(add(logarithm, wide_log(fabs(factor))))), factor);
}

/// lgamma(x) for x >= 0.5. Expanding about the zeros at 1 and 2 keeps the error relative there.
template <class Float>
WARPSIM_MATH Float positive_lgamma(Float x) {
  if (x > kAllIntegers<Float> * 16) return x * (log(x) - 1);
  if (x >= 8) return rounded(stirling(x));
  const Float whole = floor(x + Float(0.5)), f = x - whole;
  if (whole == 1) return 0 - log1p(f * reciprocal_gamma_series(f));
  return fma(f, lgamma_series(f), log(rounded(rising_product(f, Float(2), whole - 1))));
}

template <class Float>
WARPSIM_MATH Float lgamma(Float x) {
  if (x != x) return x;
  if (x <= 0 && x == trunc(x)) return kInfinity<Float>;
  if (fabs(x) < Float(0.5)) return -log1p(x * reciprocal_gamma_series(x)) - log(fabs(x));
  const Float positive = positive_lgamma(fabs(x));
  return x > 0 ? positive : log(kPi<Float>.high / fabs(x * sinpi(x))) - positive;
}

}  // namespace __warpsim
