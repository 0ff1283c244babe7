// The bfloat16 types, and conversions to them and between them and float.
#pragma once
#pragma GCC system_header

#include "half_types.h"
#include "ptx_instruction.h"

struct __nv_bfloat16_raw {
  unsigned short x;
};
struct __align__(4) __nv_bfloat162_raw {
  unsigned short x, y;
};

namespace __warpsim {

// Unlike halves, integers cannot go through a float, which would round them twice.
#ifdef __CUDA_ARCH__
#define WARPSIM_ROUND_TO_BFLOAT16(mode, modifier, Number, Wide, type, reg)   \
  WARPSIM_HALF __nv_bfloat16_raw bfloat16_##mode(Number value) {             \
    unsigned short bits;                                                     \
    asm("cvt." modifier ".bf16." type " %0, %1;" : "=h"(bits) : reg(value)); \
    return {bits};                                                           \
  }
#else
#define WARPSIM_ROUND_TO_BFLOAT16(mode, modifier, Number, Wide, type, reg)                 \
  WARPSIM_HALF __nv_bfloat16_raw bfloat16_##mode(Number value) {                           \
    return {software_rounded<7>(sticky_double(static_cast<Wide>(value)), Rounding::mode)}; \
  }
#endif
#define WARPSIM_BFLOAT16_ROUNDING(mode, modifier)                             \
  WARPSIM_ROUND_TO_BFLOAT16(mode, modifier, float, double, "f32", "f")        \
  WARPSIM_ROUND_TO_BFLOAT16(mode, modifier, double, double, "f64", "d")       \
  WARPSIM_ROUND_TO_BFLOAT16(mode, modifier, int, double, "s32", "r")          \
  WARPSIM_ROUND_TO_BFLOAT16(mode, modifier, unsigned, double, "u32", "r")     \
  WARPSIM_ROUND_TO_BFLOAT16(mode, modifier, long long, long long, "s64", "l") \
  WARPSIM_ROUND_TO_BFLOAT16(mode, modifier, unsigned long long, unsigned long long, "u64", "l")
WARPSIM_FOR_EACH_ROUNDING(WARPSIM_BFLOAT16_ROUNDING)
#undef WARPSIM_BFLOAT16_ROUNDING
#undef WARPSIM_ROUND_TO_BFLOAT16

}  // namespace __warpsim

#define WARPSIM_BFLOAT16_FROM(Number, Via)        \
  __host__ __device__ __nv_bfloat16(Number value) \
      : bits_(__warpsim::bfloat16_rn(static_cast<Via>(value)).x) {}

struct __nv_bfloat16 {
  __nv_bfloat16() = default;
  __host__ __device__ constexpr __nv_bfloat16(__nv_bfloat16_raw raw) : bits_(raw.x) {}
  explicit WARPSIM_BFLOAT16_FROM(__half, float) WARPSIM_BFLOAT16_FROM(float, float)
      WARPSIM_BFLOAT16_FROM(double, double) WARPSIM_BFLOAT16_FROM(int, int)
          WARPSIM_BFLOAT16_FROM(unsigned, unsigned) WARPSIM_BFLOAT16_FROM(long, long long)
              WARPSIM_BFLOAT16_FROM(unsigned long, unsigned long long)
                  WARPSIM_BFLOAT16_FROM(long long, long long)
                      WARPSIM_BFLOAT16_FROM(unsigned long long, unsigned long long)

                          __host__ __device__ constexpr
                          operator __nv_bfloat16_raw() const {
    return {bits_};
  }
  __host__ __device__ operator float() const {
    return __builtin_bit_cast(float, unsigned{bits_} << 16);
  }

 private:
  unsigned short bits_;
};
#undef WARPSIM_BFLOAT16_FROM

struct __align__(4) __nv_bfloat162 {
  __nv_bfloat16 x, y;

  __nv_bfloat162() = default;
  __host__ __device__ constexpr __nv_bfloat162(__nv_bfloat16 low, __nv_bfloat16 high)
      : x(low), y(high) {}
  __host__ __device__ constexpr __nv_bfloat162(__nv_bfloat162_raw raw)
      : x(__nv_bfloat16_raw{raw.x}), y(__nv_bfloat16_raw{raw.y}) {}
  __host__ __device__ operator __nv_bfloat162_raw() const {
    return __builtin_bit_cast(__nv_bfloat162_raw, *this);
  }
};

using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

WARPSIM_HALF unsigned short __bfloat16_as_ushort(nv_bfloat16 h) {
  return __builtin_bit_cast(unsigned short, h);
}
WARPSIM_HALF short __bfloat16_as_short(nv_bfloat16 h) { return __bfloat16_as_ushort(h); }
WARPSIM_HALF nv_bfloat16 __ushort_as_bfloat16(unsigned short bits) {
  return __nv_bfloat16_raw{bits};
}
WARPSIM_HALF nv_bfloat16 __short_as_bfloat16(short bits) { return __ushort_as_bfloat16(bits); }

#define WARPSIM_TO_BFLOAT16(name, Number, mode)                   \
  WARPSIM_HALF nv_bfloat16 __##name##2bfloat16_##mode(Number n) { \
    return __warpsim::bfloat16_##mode(n);                         \
  }
#define WARPSIM_ALL_TO_BFLOAT16(mode, modifier)     \
  WARPSIM_TO_BFLOAT16(float, float, mode)           \
  WARPSIM_TO_BFLOAT16(short, short, mode)           \
  WARPSIM_TO_BFLOAT16(ushort, unsigned short, mode) \
  WARPSIM_TO_BFLOAT16(int, int, mode)               \
  WARPSIM_TO_BFLOAT16(uint, unsigned, mode)         \
  WARPSIM_TO_BFLOAT16(ll, long long, mode)          \
  WARPSIM_TO_BFLOAT16(ull, unsigned long long, mode)
WARPSIM_FOR_EACH_ROUNDING(WARPSIM_ALL_TO_BFLOAT16)
#undef WARPSIM_ALL_TO_BFLOAT16
#undef WARPSIM_TO_BFLOAT16

WARPSIM_HALF nv_bfloat16 __float2bfloat16(float value) { return value; }
WARPSIM_HALF nv_bfloat16 __double2bfloat16(double value) { return value; }
WARPSIM_HALF float __bfloat162float(nv_bfloat16 h) { return h; }
WARPSIM_HALF nv_bfloat162 __floats2bfloat162_rn(float low, float high) {
#ifdef __CUDA_ARCH__
  unsigned bits;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(bits) : "f"(high), "f"(low));
  return __builtin_bit_cast(nv_bfloat162, bits);
#else
  return {low, high};
#endif
}
WARPSIM_HALF nv_bfloat162 __float2bfloat162_rn(float value) {
  return __floats2bfloat162_rn(value, value);
}
WARPSIM_HALF nv_bfloat162 __float22bfloat162_rn(float2 pair) {
  return __floats2bfloat162_rn(pair.x, pair.y);
}
WARPSIM_HALF float2 __bfloat1622float2(nv_bfloat162 pair) { return {pair.x, pair.y}; }
WARPSIM_HALF float __low2float(nv_bfloat162 pair) { return pair.x; }
WARPSIM_HALF float __high2float(nv_bfloat162 pair) { return pair.y; }

WARPSIM_HALF nv_bfloat162 make_bfloat162(nv_bfloat16 low, nv_bfloat16 high) { return {low, high}; }
WARPSIM_HALF nv_bfloat162 __halves2bfloat162(nv_bfloat16 low, nv_bfloat16 high) {
  return {low, high};
}
WARPSIM_HALF nv_bfloat162 __bfloat162bfloat162(nv_bfloat16 h) { return {h, h}; }
WARPSIM_HALF nv_bfloat16 __low2bfloat16(nv_bfloat162 pair) { return pair.x; }
WARPSIM_HALF nv_bfloat16 __high2bfloat16(nv_bfloat162 pair) { return pair.y; }
WARPSIM_HALF nv_bfloat162 __low2bfloat162(nv_bfloat162 pair) { return {pair.x, pair.x}; }
WARPSIM_HALF nv_bfloat162 __high2bfloat162(nv_bfloat162 pair) { return {pair.y, pair.y}; }
WARPSIM_HALF nv_bfloat162 __lowhigh2highlow(nv_bfloat162 pair) { return {pair.y, pair.x}; }
WARPSIM_HALF nv_bfloat162 __lows2bfloat162(nv_bfloat162 a, nv_bfloat162 b) { return {a.x, b.x}; }
WARPSIM_HALF nv_bfloat162 __highs2bfloat162(nv_bfloat162 a, nv_bfloat162 b) { return {a.y, b.y}; }
