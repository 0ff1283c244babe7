// Hyperbolic functions and their inverses.
#pragma once
#pragma clang system_header

#include "exponential.h"

namespace __warpsim {

/// (e^|x| + sign e^-|x|) / 2. Halving first keeps the largest results from overflowing.
template <class Float>
WARPSIM_MATH Float mean_of_exponentials(Float x, Float sign) {
  const Float half = exp_of_wide(widened(fabs(x)), -1);
  return fma(sign / 4, quick_reciprocal(half), half);
}

template <class Float>
WARPSIM_MATH Float cosh(Float x) {
  return mean_of_exponentials(x, Float(1));
}

template <class Float>
WARPSIM_MATH Float sinh(Float x) {
  const Float z = x * x;
  return copysign(z < 1 ? fma(x * z, sinh_series(z), x) : mean_of_exponentials(x, Float(-1)), x);
}

template <class Float>
WARPSIM_MATH Float tanh(Float x) {
  const Float z = x * x;
  if (z < Float(0.49)) return copysign(fma(x * z, tanh_series(z), x), x);
  return copysign(fma(Float(-2), quick_reciprocal(exp(2 * fabs(x)) + 1), Float(1)), x);
}

// Beyond kAllIntegers, asinh and acosh both equal log(2x), and x^2 might overflow.
template <class Float>
WARPSIM_MATH Float asinh(Float x) {
  const Float a = fabs(x);
  const bool huge = a > kAllIntegers<Float>;
  const Float value = log1p(huge ? a : fma(a, a / (1 + sqrt(fma(a, a, Float(1)))), a));
  return copysign(huge ? value + kLn2<Float>.high : value, x);
}

template <class Float>
WARPSIM_MATH Float acosh(Float x) {
  if (x < 1) return kNan<Float>;
  const Float excess = unfused_add(x, Float(-1));
  const bool huge = x > kAllIntegers<Float>;
  const Float value = log1p(huge ? excess : excess + sqrt(fma(excess, excess, 2 * excess)));
  return huge ? value + kLn2<Float>.high : value;
}

template <class Float>
WARPSIM_MATH Float atanh(Float x) {
  const Float a = fabs(x);
  if (a > 1) return kNan<Float>;
  return copysign(log1p(2 * fma(a, a / (1 - a), a)) / 2, x);
}

}  // namespace __warpsim
