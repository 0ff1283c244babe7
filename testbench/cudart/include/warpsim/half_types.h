// The half-precision types, and conversions to half and between half and float.
#pragma once
#pragma GCC system_header

#include "../vector_functions.h"
#include "narrow_rounding.h"

struct __half_raw {
  unsigned short x;
};
struct __align__(4) __half2_raw {
  unsigned short x, y;
};

namespace __warpsim {

inline float software_float(unsigned short bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  // As the device gives it.
  if (exponent == 31 && fraction != 0) return __builtin_bit_cast(float, 0x7fffffff);
  const float magnitude = exponent == 31  ? __builtin_inff()
                          : exponent == 0 ? __builtin_ldexpf(fraction, -24)
                                          : __builtin_ldexpf(1024 + fraction, exponent - 25);
  return bits >> 15 ? -magnitude : magnitude;
}

#ifdef __CUDA_ARCH__
#define WARPSIM_ROUND_TO_HALF(Float, mode, instruction, reg) \
  WARPSIM_HALF __half_raw half_##mode(Float value) {         \
    unsigned short bits;                                     \
    asm(instruction " %0, %1;" : "=h"(bits) : reg(value));   \
    return {bits};                                           \
  }
WARPSIM_HALF float half_value(unsigned short bits) {
  float value;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}
#else
#define WARPSIM_ROUND_TO_HALF(Float, mode, instruction, reg) \
  WARPSIM_HALF __half_raw half_##mode(Float value) {         \
    return {software_rounded<10>(value, Rounding::mode)};    \
  }
WARPSIM_HALF float half_value(unsigned short bits) { return software_float(bits); }
#endif
WARPSIM_ROUND_TO_HALF(float, rn, "cvt.rn.f16.f32", "f")
WARPSIM_ROUND_TO_HALF(float, rz, "cvt.rz.f16.f32", "f")
WARPSIM_ROUND_TO_HALF(float, ru, "cvt.rp.f16.f32", "f")
WARPSIM_ROUND_TO_HALF(float, rd, "cvt.rm.f16.f32", "f")
WARPSIM_ROUND_TO_HALF(double, rn, "cvt.rn.f16.f64", "d")
#undef WARPSIM_ROUND_TO_HALF

}  // namespace __warpsim

// A float holds every integer up to far beyond the largest half, so going through it rounds once.
#define WARPSIM_HALF_FROM(Number, Via) \
  __host__ __device__ __half(Number value) : bits_(__warpsim::half_rn(Via(value)).x) {}

struct __half {
  __half() = default;
  __host__ __device__ constexpr __half(__half_raw raw) : bits_(raw.x) {}
  WARPSIM_HALF_FROM(float, float)
  WARPSIM_HALF_FROM(double, double)
  WARPSIM_HALF_FROM(int, float)
  WARPSIM_HALF_FROM(unsigned, float)
  WARPSIM_HALF_FROM(long, float)
  WARPSIM_HALF_FROM(unsigned long, float)
  WARPSIM_HALF_FROM(long long, float)
  WARPSIM_HALF_FROM(unsigned long long, float)

  __host__ __device__ constexpr operator __half_raw() const { return {bits_}; }
  __host__ __device__ operator float() const { return __warpsim::half_value(bits_); }

 private:
  unsigned short bits_;
};
#undef WARPSIM_HALF_FROM

struct __align__(4) __half2 {
  __half x, y;

  __half2() = default;
  __host__ __device__ constexpr __half2(__half low, __half high) : x(low), y(high) {}
  __host__ __device__ constexpr __half2(__half2_raw raw)
      : x(__half_raw{raw.x}), y(__half_raw{raw.y}) {}
  __host__ __device__ operator __half2_raw() const {
    return __builtin_bit_cast(__half2_raw, *this);
  }
};

using half = __half;
using half2 = __half2;
using __nv_half = __half;
using __nv_half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;

WARPSIM_HALF unsigned short __half_as_ushort(__half h) {
  return __builtin_bit_cast(unsigned short, h);
}
WARPSIM_HALF short __half_as_short(__half h) { return __half_as_ushort(h); }
WARPSIM_HALF __half __ushort_as_half(unsigned short bits) { return __half_raw{bits}; }
WARPSIM_HALF __half __short_as_half(short bits) { return __ushort_as_half(bits); }

#define WARPSIM_TO_HALF(name, Number)                                                       \
  WARPSIM_HALF __half __##name##2half_rn(Number n) { return __warpsim::half_rn(float(n)); } \
  WARPSIM_HALF __half __##name##2half_rz(Number n) { return __warpsim::half_rz(float(n)); } \
  WARPSIM_HALF __half __##name##2half_ru(Number n) { return __warpsim::half_ru(float(n)); } \
  WARPSIM_HALF __half __##name##2half_rd(Number n) { return __warpsim::half_rd(float(n)); }
WARPSIM_TO_HALF(float, float)
WARPSIM_TO_HALF(short, short)
WARPSIM_TO_HALF(ushort, unsigned short)
WARPSIM_TO_HALF(int, int)
WARPSIM_TO_HALF(uint, unsigned)
WARPSIM_TO_HALF(ll, long long)
WARPSIM_TO_HALF(ull, unsigned long long)
#undef WARPSIM_TO_HALF

WARPSIM_HALF __half __float2half(float value) { return value; }
WARPSIM_HALF __half __double2half(double value) { return value; }
WARPSIM_HALF float __half2float(__half h) { return h; }
WARPSIM_HALF __half2 __float2half2_rn(float value) { return {value, value}; }
WARPSIM_HALF __half2 __floats2half2_rn(float low, float high) { return {low, high}; }
WARPSIM_HALF __half2 __float22half2_rn(float2 pair) { return {pair.x, pair.y}; }
WARPSIM_HALF float2 __half22float2(__half2 pair) { return {pair.x, pair.y}; }
WARPSIM_HALF float __low2float(__half2 pair) { return pair.x; }
WARPSIM_HALF float __high2float(__half2 pair) { return pair.y; }

WARPSIM_HALF __half2 make_half2(__half low, __half high) { return {low, high}; }
WARPSIM_HALF __half2 __halves2half2(__half low, __half high) { return {low, high}; }
WARPSIM_HALF __half2 __half2half2(__half h) { return {h, h}; }
WARPSIM_HALF __half __low2half(__half2 pair) { return pair.x; }
WARPSIM_HALF __half __high2half(__half2 pair) { return pair.y; }
WARPSIM_HALF __half2 __low2half2(__half2 pair) { return {pair.x, pair.x}; }
WARPSIM_HALF __half2 __high2half2(__half2 pair) { return {pair.y, pair.y}; }
WARPSIM_HALF __half2 __lowhigh2highlow(__half2 pair) { return {pair.y, pair.x}; }
WARPSIM_HALF __half2 __lows2half2(__half2 a, __half2 b) { return {a.x, b.x}; }
WARPSIM_HALF __half2 __highs2half2(__half2 a, __half2 b) { return {a.y, b.y}; }
