// Circular functions and their inverses.
#pragma once
#pragma clang system_header

#include "angle_reduction.h"
#include "polynomials.h"

namespace __warpsim {

// The sine and cosine of a reduced angle, each as a leading term and a smaller rest.
template <class Float>
WARPSIM_MATH Wide<Float> reduced_sin(Wide<Float> r) {
  const Float z = r.high * r.high;
  return {r.high, fma(r.high * z, sin_series(z), r.low)};
}

template <class Float>
WARPSIM_MATH Wide<Float> reduced_cos(Wide<Float> r) {
  const Float z = r.high * r.high;
  return {1, fma(z, fma(z, cos_series(z), Float(-0.5)), -r.high * r.low)};
}

template <class Float>
WARPSIM_MATH Float sin_of(Angle<Float> angle) {
  // Both are computed so that the lanes of a warp stay together.
  const Float sine = rounded(reduced_sin(angle.rest));
  const Float cosine = rounded(reduced_cos(angle.rest));
  const Float value = angle.quarter_turns & 1 ? cosine : sine;
  return angle.quarter_turns & 2 ? 0 - value : value;  // cospi's zeros are all positive
}

template <class Float>
WARPSIM_MATH Float cos_of(Angle<Float> angle) {
  return sin_of(Angle<Float>{angle.rest, (angle.quarter_turns & 3) + 1});
}

template <class Float>
WARPSIM_MATH void sincos(Float x, Float* sine, Float* cosine) {
  const Angle<Float> angle = reduce_radians(x);
  const Float value = sin_of(angle);
  *sine = x == 0 ? x : value;
  *cosine = cos_of(angle);
}

template <class Float>
WARPSIM_MATH Float sin(Float x) {
  const Float value = sin_of(reduce_radians(x));
  return x == 0 ? x : value;
}

template <class Float>
WARPSIM_MATH Float cos(Float x) {
  return cos_of(reduce_radians(x));
}

template <class Float>
WARPSIM_MATH Float tan(Float x) {
  const Angle<Float> angle = reduce_radians(x);
  const auto normalized = [](Wide<Float> terms) { return ordered_sum(terms.high, terms.low); };
  const Wide<Float> sine = normalized(reduced_sin(angle.rest));
  const Wide<Float> cosine = normalized(reduced_cos(angle.rest));
  const bool odd = angle.quarter_turns & 1;
  const Float value = rounded(divide(odd ? negated(cosine) : sine, odd ? sine : cosine));
  return x == 0 ? x : value;
}

template <class Float>
WARPSIM_MATH Float sinpi(Float x) {
  const Float value = sin_of(reduce_half_turns(x));
  return value == 0 ? copysign(value, x) : value;
}

template <class Float>
WARPSIM_MATH Float cospi(Float x) {
  return cos_of(reduce_half_turns(x));
}

template <class Float>
WARPSIM_MATH void sincospi(Float x, Float* sine, Float* cosine) {
  *sine = sinpi(x);
  *cosine = cospi(x);
}

template <class Float>
WARPSIM_MATH Float subtract_from(Wide<Float> constant, Float x) {
  return constant.high - (x - constant.low);
}

/// atan(t) for t in [0, 1].
template <class Float>
WARPSIM_MATH Float small_atan(Float t) {
  const Float z = t * t;
  return fma(t * z, atan_series(z), t);
}

template <class Float>
WARPSIM_MATH Float atan(Float x) {
  const bool steep = fabs(x) > 1;
  const Float angle = small_atan(steep ? quick_reciprocal(fabs(x)) : fabs(x));
  return copysign(steep ? subtract_from(kHalfPi<Float>, angle) : angle, x);
}

template <class Float>
WARPSIM_MATH Float atan2(Float y, Float x) {
  if (x != x || y != y) return kNan<Float>;
  const Float shorter = fmin(fabs(x), fabs(y)), longer = fmax(fabs(x), fabs(y));
  Float angle = small_atan(shorter == 0 ? 0 : shorter == longer ? 1 : shorter / longer);
  const bool leftward = __builtin_signbit(x);
  if (fabs(y) > fabs(x)) {
    angle = subtract_from(kHalfPi<Float>, leftward ? -angle : angle);
  } else if (leftward) {
    angle = subtract_from(kPi<Float>, angle);
  }
  return copysign(angle, y);
}

/// asin(|x|) while |x| is small. Near 1, where the slope grows without bound, acos(|x|) instead.
template <class Float>
struct ArcOfSine {
  Float angle;
  bool complementary;
};

template <class Float>
WARPSIM_MATH ArcOfSine<Float> arc_of_sine(Float x) {
  const bool near_one = fabs(x) > Float(0.6);
  const Float z = near_one ? fma(fabs(x), Float(-0.5), Float(0.5)) : x * x;
  const Float t = near_one ? 2 * sqrt(z) : fabs(x);
  return {fma(t * z, asin_series(z), t), near_one};
}

template <class Float>
WARPSIM_MATH Float asin(Float x) {
  const auto [angle, complementary] = arc_of_sine(x);
  return copysign(complementary ? subtract_from(kHalfPi<Float>, angle) : angle, x);
}

template <class Float>
WARPSIM_MATH Float acos(Float x) {
  const auto [angle, complementary] = arc_of_sine(x);
  if (!complementary) return subtract_from(kHalfPi<Float>, copysign(angle, x));
  return x < 0 ? subtract_from(kPi<Float>, angle) : angle;
}

}  // namespace __warpsim
