// Reciprocal square roots, cube roots and Euclidean lengths.
#pragma once
#pragma clang system_header

#include "extended_precision.h"

namespace __warpsim {

WARPSIM_MATH float rsqrt(float x) { return sfu_rsqrt(x); }
WARPSIM_MATH double rsqrt(double x) { return 1 / sqrt(x); }

/// A finite nonzero |x| as significand 8^exponent, with the significand in [1, 8).
template <class Float>
WARPSIM_MATH Decomposed<Float> decompose_in_cubes(Float x) {
  constexpr int kOffset = kBias<Float>;  // makes the division round down
  const auto [significand, exponent] = decompose(fabs(x), Float(1));
  const int cubes = (exponent + 3 * kOffset) / 3 - kOffset;
  return {significand * power_of_two<Float>(exponent - 3 * cubes), cubes};
}

/// Each Newton step doubles the 21 good bits of the SFU's estimate.
template <class Float>
constexpr int kCubeRootSteps = kIsSingle<Float> ? 1 : 2;

template <class Float>
WARPSIM_MATH Float cbrt(Float x) {
  if (!is_finite_nonzero(x)) return x;
  const auto [cube, exponent] = decompose_in_cubes(x);
  Float root = sfu_exp2(sfu_log2(float(cube)) * kThird<float>.high);
  for (int step = 0; step < kCubeRootSteps<Float>; ++step) {
    const Wide<Float> square = exact_product(root, root);
    const Float residual = fma(-root, square.low, fma(-root, square.high, cube));
    root = fma(residual, Float(quick_reciprocal(3 * float(square.high))), root);
  }
  return copysign(root * power_of_two<Float>(exponent), x);
}

template <class Float>
WARPSIM_MATH Float rcbrt(Float x) {
  if (!is_finite_nonzero(x)) return 1 / x;
  const auto [cube, exponent] = decompose_in_cubes(x);
  Float root = sfu_exp2(sfu_log2(float(cube)) * -kThird<float>.high);
  for (int step = 0; step < kCubeRootSteps<Float>; ++step) {
    const Wide<Float> root_cubed = multiply(exact_product(root, root), root);
    const Float residual = fma(-cube, root_cubed.low, fma(-cube, root_cubed.high, Float(1)));
    root = fma(residual, root * kThird<Float>.high, root);
  }
  return copysign(root * power_of_two<Float>(-exponent), x);
}

/// A vector's length times `factor`, a power of two chosen to keep the squares in range.
template <class Float>
struct ScaledLength {
  Float length, factor;
};

template <class Float>
WARPSIM_MATH ScaledLength<Float> scaled_length(int dimensions, const Float* coordinates) {
  Float longest = 0;
  for (int i = 0; i < dimensions; ++i) longest = fmax(longest, fabs(coordinates[i]));
  if (longest == kInfinity<Float>) return {longest, 1};  // even if another coordinate is NaN

  constexpr int kSafeOctaves = kBias<Float> / 3;
  int octaves = 0;
  if (longest > power_of_two<Float>(kSafeOctaves)) octaves = -2 * kSafeOctaves - 8;
  if (longest < power_of_two<Float>(-kSafeOctaves)) octaves = 2 * kSafeOctaves + 8;
  const Float factor = power_of_two<Float>(octaves);
  Float squares = 0;
  for (int i = 0; i < dimensions; ++i) {
    const Float scaled = coordinates[i] * factor;
    squares = fma(scaled, scaled, squares);
  }
  return {sqrt(squares), factor};
}

template <class Float>
WARPSIM_MATH Float norm(int dimensions, const Float* coordinates) {
  const auto [length, factor] = scaled_length(dimensions, coordinates);
  return length * from_bits<Float>(2 * to_bits(Float(1)) - to_bits(factor));  // 1 / factor
}

template <class Float>
WARPSIM_MATH Float rnorm(int dimensions, const Float* coordinates) {
  const auto [length, factor] = scaled_length(dimensions, coordinates);
  return factor / length;
}

template <class Float, class... Others>
WARPSIM_MATH Float hypot(Float x, Others... others) {
  const Float coordinates[] = {x, others...};
  return norm(1 + sizeof...(others), coordinates);
}

template <class Float, class... Others>
WARPSIM_MATH Float rhypot(Float x, Others... others) {
  const Float coordinates[] = {x, others...};
  return rnorm(1 + sizeof...(others), coordinates);
}

}  // namespace __warpsim
