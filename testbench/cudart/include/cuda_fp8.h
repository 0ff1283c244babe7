// The floats of 8 bits, E4M3 and E5M2, alone and in twos and fours. They have only conversions.
#pragma once
#pragma GCC system_header

#include <limits>
#include <type_traits>

#include "cuda_bf16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

// The end of each conversion's parameters.
#define WARPSIM_FP8_MODES __nv_saturation_t saturation, __nv_fp8_interpretation_t format

WARPSIM_HALF __nv_fp8_storage_t __nv_cvt_double_to_fp8(double value, WARPSIM_FP8_MODES) {
  using namespace __warpsim;
  if (value != value) return 0x7f;
  const unsigned bits = format == __NV_E4M3 ? rounded_magnitude<4, 3>(value, Rounding::rn)
                                            : rounded_magnitude<5, 2>(value, Rounding::rn);
  // After the largest number comes E5M2's infinity, or E4M3's NaN.
  const unsigned most = (format == __NV_E4M3 ? 0x7e : 0x7b) + (saturation == __NV_NOSAT);
  return (is_negative(value) ? 0x80 : 0) | (bits < most ? bits : most);
}

WARPSIM_HALF __nv_fp8x2_storage_t __nv_cvt_double2_to_fp8x2(double2 pair, WARPSIM_FP8_MODES) {
  return __nv_cvt_double_to_fp8(pair.x, saturation, format) |
         __nv_cvt_double_to_fp8(pair.y, saturation, format) << 8;
}

WARPSIM_HALF __nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2 pair, WARPSIM_FP8_MODES) {
#if __CUDA_ARCH__ >= 890
  if (saturation == __NV_SATFINITE) {
    unsigned short bits;
    if (format == __NV_E4M3) {
      asm("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;" : "=h"(bits) : "f"(pair.y), "f"(pair.x));
    } else {
      asm("cvt.rn.satfinite.e5m2x2.f32 %0, %1, %2;" : "=h"(bits) : "f"(pair.y), "f"(pair.x));
    }
    return bits;
  }
#endif
  return __nv_cvt_double2_to_fp8x2({pair.x, pair.y}, saturation, format);
}

WARPSIM_HALF __nv_fp8_storage_t __nv_cvt_float_to_fp8(float value, WARPSIM_FP8_MODES) {
  return __nv_cvt_float2_to_fp8x2({value, 0}, saturation, format);
}
WARPSIM_HALF __nv_fp8_storage_t __nv_cvt_halfraw_to_fp8(__half_raw raw, WARPSIM_FP8_MODES) {
  return __nv_cvt_float_to_fp8(__half(raw), saturation, format);
}
WARPSIM_HALF __nv_fp8_storage_t __nv_cvt_bfloat16raw_to_fp8(__nv_bfloat16_raw raw,
                                                            WARPSIM_FP8_MODES) {
  return __nv_cvt_float_to_fp8(__nv_bfloat16(raw), saturation, format);
}
WARPSIM_HALF __nv_fp8x2_storage_t __nv_cvt_halfraw2_to_fp8x2(__half2_raw raw, WARPSIM_FP8_MODES) {
  return __nv_cvt_float2_to_fp8x2(__half22float2(raw), saturation, format);
}
WARPSIM_HALF __nv_fp8x2_storage_t __nv_cvt_bfloat16raw2_to_fp8x2(__nv_bfloat162_raw raw,
                                                                 WARPSIM_FP8_MODES) {
  return __nv_cvt_float2_to_fp8x2(__bfloat1622float2(raw), saturation, format);
}
#undef WARPSIM_FP8_MODES

namespace __warpsim {

WARPSIM_HALF unsigned short half_of_fp8(unsigned bits, __nv_fp8_interpretation_t format) {
  const unsigned magnitude = bits & 0x7f;
  if (magnitude > (format == __NV_E4M3 ? 0x7e : 0x7c)) return 0x7fff;
  if (format == __NV_E5M2) return bits << 8;
  // Read as a half, its exponent is too small by the difference of the biases.
  const float scaled = __ushort_as_half((bits & 0x80) << 8 | magnitude << 7);
  return __half_as_ushort(256 * scaled);
}

}  // namespace __warpsim

WARPSIM_HALF __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t bits,
                                                    __nv_fp8_interpretation_t format) {
#if __CUDA_ARCH__ >= 890
  unsigned halves;
  if (format == __NV_E4M3) {
    asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(halves) : "h"(bits));
  } else {
    asm("cvt.rn.f16x2.e5m2x2 %0, %1;" : "=r"(halves) : "h"(bits));
  }
  return __builtin_bit_cast(__half2_raw, halves);
#else
  return {__warpsim::half_of_fp8(bits & 0xff, format), __warpsim::half_of_fp8(bits >> 8, format)};
#endif
}
WARPSIM_HALF __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t bits,
                                                __nv_fp8_interpretation_t format) {
  return {__nv_cvt_fp8x2_to_halfraw2(bits, format).x};
}

namespace __warpsim {

#define WARPSIM_EXPLICIT explicit __host__ __device__

template <__nv_fp8_interpretation_t kFormat>
struct Fp8 {
  __nv_fp8_storage_t __x;

  Fp8() = default;
  WARPSIM_EXPLICIT Fp8(double value)
      : __x(__nv_cvt_double_to_fp8(value, __NV_SATFINITE, kFormat)) {}
  /// A float holds every 16-bit float, and every integer that does not saturate.
  template <class Number, class = decltype(static_cast<float>(Number()))>
  WARPSIM_EXPLICIT Fp8(Number value)
      : __x(__nv_cvt_float_to_fp8(static_cast<float>(value), __NV_SATFINITE, kFormat)) {}

  WARPSIM_EXPLICIT operator __half() const { return __nv_cvt_fp8_to_halfraw(__x, kFormat); }
  WARPSIM_EXPLICIT operator float() const { return operator __half(); }
  WARPSIM_EXPLICIT operator double() const { return operator float(); }
  WARPSIM_EXPLICIT operator __nv_bfloat16() const { return operator float(); }
  WARPSIM_EXPLICIT operator bool() const { return (__x & 0x7f) != 0; }
  /// Towards zero, and within the integer's range. A NaN gives what cvt makes of it.
  template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
  WARPSIM_EXPLICIT operator Integer() const {
    constexpr Integer kLeast = std::numeric_limits<Integer>::min(),
                      kMost = std::numeric_limits<Integer>::max();
    const float value = operator float();
    if (value != value) return sizeof(Integer) == 8 ? Integer(1ull << 63) : 0;
    return value <= float(kLeast) ? kLeast : value >= float(kMost) ? kMost : Integer(value);
  }
};

template <__nv_fp8_interpretation_t kFormat>
struct Fp8x2 {
  __nv_fp8x2_storage_t __x;

  Fp8x2() = default;
  WARPSIM_EXPLICIT Fp8x2(double2 pair)
      : __x(__nv_cvt_double2_to_fp8x2(pair, __NV_SATFINITE, kFormat)) {}
  WARPSIM_EXPLICIT Fp8x2(float2 pair)
      : __x(__nv_cvt_float2_to_fp8x2(pair, __NV_SATFINITE, kFormat)) {}
  WARPSIM_EXPLICIT Fp8x2(__half2 pair) : Fp8x2(__half22float2(pair)) {}
  WARPSIM_EXPLICIT Fp8x2(__nv_bfloat162 pair) : Fp8x2(__bfloat1622float2(pair)) {}

  WARPSIM_EXPLICIT operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, kFormat); }
  WARPSIM_EXPLICIT operator float2() const { return __half22float2(operator __half2()); }
};

template <__nv_fp8_interpretation_t kFormat>
struct Fp8x4 {
  __nv_fp8x4_storage_t __x;

  Fp8x4() = default;
  template <class Pair>
  WARPSIM_EXPLICIT Fp8x4(Pair low, Pair high)
      : __x(Fp8x2<kFormat>(low).__x | unsigned{Fp8x2<kFormat>(high).__x} << 16) {}
  WARPSIM_EXPLICIT Fp8x4(float4 all) : Fp8x4(float2{all.x, all.y}, float2{all.z, all.w}) {}
  WARPSIM_EXPLICIT Fp8x4(double4 all) : Fp8x4(double2{all.x, all.y}, double2{all.z, all.w}) {}

  WARPSIM_EXPLICIT operator float4() const {
    const float2 low = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, kFormat));
    const float2 high = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x >> 16, kFormat));
    return {low.x, low.y, high.x, high.y};
  }
};

#undef WARPSIM_EXPLICIT

}  // namespace __warpsim

using __nv_fp8_e4m3 = __warpsim::Fp8<__NV_E4M3>;
using __nv_fp8_e5m2 = __warpsim::Fp8<__NV_E5M2>;
using __nv_fp8x2_e4m3 = __warpsim::Fp8x2<__NV_E4M3>;
using __nv_fp8x2_e5m2 = __warpsim::Fp8x2<__NV_E5M2>;
using __nv_fp8x4_e4m3 = __warpsim::Fp8x4<__NV_E4M3>;
using __nv_fp8x4_e5m2 = __warpsim::Fp8x4<__NV_E5M2>;
