// What the math library stands on: the two formats and the operations the hardware has.
//
// Algorithms are templates over `Float` and compute in that type alone. They also compile for the
// host, because CUDA's own additions, such as rsqrt and erfinv, are callable there.
#pragma once
#pragma clang system_header

#include "conversions.h"
#include "float_intrinsics.h"

#define WARPSIM_MATH static __host__ __device__ inline

namespace __warpsim {

template <class Float>
struct Format;
template <>
struct Format<float> {
  using Bits = unsigned;
  static constexpr int kFractionBits = 23;
  static constexpr int kBias = 127;
};
template <>
struct Format<double> {
  using Bits = unsigned long long;
  static constexpr int kFractionBits = 52;
  static constexpr int kBias = 1023;
};

template <class Float>
using Bits = typename Format<Float>::Bits;
template <class Float>
constexpr int kFractionBits = Format<Float>::kFractionBits;
template <class Float>
constexpr int kBias = Format<Float>::kBias;
template <class Float>
constexpr bool kIsSingle = sizeof(Float) == sizeof(float);
template <class Float>
constexpr Float kInfinity = __builtin_inff();
template <class Float>
constexpr Float kNan = __builtin_nanf("");
template <class Float>
constexpr Float kMinNormal = kIsSingle<Float> ? __FLT_MIN__ : __DBL_MIN__;
/// From here up every number is an integer.
template <class Float>
constexpr Float kAllIntegers = Float(1ull << kFractionBits<Float>);

#define WARPSIM_NATIVE(name, builtin)                                    \
  WARPSIM_MATH float name(float x) { return __builtin_##builtin##f(x); } \
  WARPSIM_MATH double name(double x) { return __builtin_##builtin(x); }
WARPSIM_NATIVE(fabs, fabs)
WARPSIM_NATIVE(sqrt, sqrt)
WARPSIM_NATIVE(floor, floor)
WARPSIM_NATIVE(ceil, ceil)
WARPSIM_NATIVE(trunc, trunc)
WARPSIM_NATIVE(rint, rint)
WARPSIM_NATIVE(nearbyint, rint)
#undef WARPSIM_NATIVE

WARPSIM_MATH float fmin(float x, float y) { return __builtin_fminf(x, y); }
WARPSIM_MATH double fmin(double x, double y) { return __builtin_fmin(x, y); }
WARPSIM_MATH float fmax(float x, float y) { return __builtin_fmaxf(x, y); }
WARPSIM_MATH double fmax(double x, double y) { return __builtin_fmax(x, y); }
WARPSIM_MATH float copysign(float x, float sign) { return __builtin_copysignf(x, sign); }
WARPSIM_MATH double copysign(double x, double sign) { return __builtin_copysign(x, sign); }
WARPSIM_MATH float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
WARPSIM_MATH double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }

// clang fuses a product into a later sum even across inlined calls. The unfused operations are for
// steps whose correctness depends on the rounding in between.
#ifdef __CUDA_ARCH__
WARPSIM_MATH float unfused_multiply(float x, float y) { return __fmul_rn(x, y); }
WARPSIM_MATH double unfused_multiply(double x, double y) { return __dmul_rn(x, y); }
WARPSIM_MATH float unfused_add(float x, float y) { return __fadd_rn(x, y); }
WARPSIM_MATH double unfused_add(double x, double y) { return __dadd_rn(x, y); }
WARPSIM_MATH float sfu_exp2(float x) { return __nvvm_ex2_approx_f(x); }
WARPSIM_MATH float sfu_log2(float x) { return __nvvm_lg2_approx_f(x); }
WARPSIM_MATH float sfu_rsqrt(float x) { return __nvvm_rsqrt_approx_f(x); }
/// 1 / x to about an ulp, where both x and the result are normal.
WARPSIM_MATH float quick_reciprocal(float x) {
  float reciprocal;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(x));
  return reciprocal;
}
#else
template <class Float>
WARPSIM_MATH Float unfused_multiply(Float x, Float y) {
  volatile Float product = x * y;
  return product;
}
template <class Float>
WARPSIM_MATH Float unfused_add(volatile Float x, volatile Float y) {
  return x + y;
}
WARPSIM_MATH float sfu_exp2(float x) { return __builtin_exp2f(x); }
WARPSIM_MATH float sfu_log2(float x) { return __builtin_log2f(x); }
WARPSIM_MATH float sfu_rsqrt(float x) { return 1 / sqrt(x); }
WARPSIM_MATH float quick_reciprocal(float x) { return 1 / x; }
#endif
WARPSIM_MATH double quick_reciprocal(double x) { return 1 / x; }

template <class Float>
WARPSIM_MATH Bits<Float> to_bits(Float x) {
  return __builtin_bit_cast(Bits<Float>, x);
}

template <class Float>
WARPSIM_MATH Float from_bits(Bits<Float> bits) {
  return __builtin_bit_cast(Float, bits);
}

/// 2^exponent, which must be normal.
template <class Float>
WARPSIM_MATH Float power_of_two(int exponent) {
  return from_bits<Float>((Bits<Float>(exponent) + kBias<Float>) << kFractionBits<Float>);
}

/// x * 2^exponent for x near 1. The first of the two steps is exact, so a subnormal rounds once.
template <class Float>
WARPSIM_MATH Float scale(Float x, int exponent) {
  const int first_step = exponent >> 1;
  return x * power_of_two<Float>(first_step) * power_of_two<Float>(exponent - first_step);
}

template <class Float>
WARPSIM_MATH bool is_finite_nonzero(Float x) {
  return x != 0 && fabs(x) < kInfinity<Float>;
}

/// Limits x to [-bound, bound]. Unlike fmin and fmax it lets a NaN through.
template <class Float>
WARPSIM_MATH Float clamp_magnitude(Float x, Float bound) {
  return fabs(x) > bound ? copysign(bound, x) : x;
}

template <class Float>
struct Decomposed {
  Float significand;
  int exponent;
};

/// Splits a positive finite x so that its significand lies in [least, 2 least).
template <class Float>
WARPSIM_MATH Decomposed<Float> decompose(Float x, Float least) {
  constexpr int kShift = kFractionBits<Float>;
  const bool subnormal = x < kMinNormal<Float>;
  const Bits<Float> bits = to_bits(subnormal ? x * kAllIntegers<Float> : x);
  const int exponent = int((bits - to_bits(least) + to_bits(Float(1))) >> kShift) - kBias<Float>;
  return {from_bits<Float>(bits - (Bits<Float>(exponent) << kShift)),
          subnormal ? exponent - kShift : exponent};
}

template <class Float>
struct Nearest {
  Float value;
  int integer;
};

/// The integer nearest x * factor, a product well below kAllIntegers, without a slow conversion.
template <class Float>
WARPSIM_MATH Nearest<Float> nearest_to_product(Float x, Float factor) {
  constexpr Float kRounder = Float(1.5) * kAllIntegers<Float>;
  const Float shifted = fma(x, factor, kRounder);
  return {shifted - kRounder, int(to_bits(shifted) - to_bits(kRounder))};
}

/// Horner's rule, coefficients in ascending order.
template <class Float, class... Higher>
WARPSIM_MATH Float polynomial(Float x, Float lowest, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return lowest;
  } else {
    return fma(polynomial(x, higher...), x, lowest);
  }
}

}  // namespace __warpsim
