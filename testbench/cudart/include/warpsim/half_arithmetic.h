// Half-precision arithmetic, comparisons, operators and math functions.
#pragma once
#pragma clang system_header

#include "../math_functions.h"
#include "half_types.h"

namespace __warpsim {

WARPSIM_HALF unsigned short packed(__half h) { return __half_as_ushort(h); }
WARPSIM_HALF unsigned packed(__half2 pair) { return __builtin_bit_cast(unsigned, pair); }
WARPSIM_HALF __half unpacked(unsigned short bits) { return __ushort_as_half(bits); }
WARPSIM_HALF __half2 unpacked(unsigned bits) { return __builtin_bit_cast(__half2, bits); }

}  // namespace __warpsim

#define WARPSIM_HALF_PTX(Half, name, parameters, text, reg, ...) \
  WARPSIM_INTRINSIC Half name parameters {                       \
    using __warpsim::packed;                                     \
    decltype(packed(a)) result;                                  \
    asm(text : "=" reg(result) : __VA_ARGS__);                   \
    return __warpsim::unpacked(result);                          \
  }
#define WARPSIM_HALF_BINARY(Half, name, instruction, reg)                                         \
  WARPSIM_HALF_PTX(Half, name, (Half a, Half b), instruction " %0, %1, %2;", reg, reg(packed(a)), \
                   reg(packed(b)))
#define WARPSIM_HALF_TERNARY(Half, name, instruction, reg)                                    \
  WARPSIM_HALF_PTX(Half, name, (Half a, Half b, Half c), instruction " %0, %1, %2, %3;", reg, \
                   reg(packed(a)), reg(packed(b)), reg(packed(c)))
#define WARPSIM_HALF_OPERATION(DEFINE, name, suffix, instruction) \
  DEFINE(__half, __h##name##suffix, instruction ".f16", "h")      \
  DEFINE(__half2, __h##name##2##suffix, instruction ".f16x2", "r")
#define WARPSIM_HALF_ARITHMETIC(name)                                 \
  WARPSIM_HALF_OPERATION(WARPSIM_HALF_BINARY, name, , #name)          \
  WARPSIM_HALF_OPERATION(WARPSIM_HALF_BINARY, name, _rn, #name ".rn") \
  WARPSIM_HALF_OPERATION(WARPSIM_HALF_BINARY, name, _sat, #name ".sat")
WARPSIM_HALF_ARITHMETIC(add)
WARPSIM_HALF_ARITHMETIC(sub)
WARPSIM_HALF_ARITHMETIC(mul)
WARPSIM_HALF_OPERATION(WARPSIM_HALF_TERNARY, fma, , "fma.rn")
WARPSIM_HALF_OPERATION(WARPSIM_HALF_TERNARY, fma, _sat, "fma.rn.sat")
#undef WARPSIM_HALF_ARITHMETIC
#undef WARPSIM_HALF_OPERATION
#undef WARPSIM_HALF_TERNARY
#undef WARPSIM_HALF_BINARY
#undef WARPSIM_HALF_PTX

WARPSIM_HALF __half __hneg(__half h) { return __ushort_as_half(__half_as_ushort(h) ^ 0x8000); }
WARPSIM_HALF __half __habs(__half h) { return __ushort_as_half(__half_as_ushort(h) & 0x7fff); }
WARPSIM_HALF __half2 __hneg2(__half2 pair) {
  return __warpsim::unpacked(__warpsim::packed(pair) ^ 0x80008000);
}
WARPSIM_HALF __half2 __habs2(__half2 pair) {
  return __warpsim::unpacked(__warpsim::packed(pair) & 0x7fff7fff);
}

// A float has more than twice the digits of a half, so rounding twice equals rounding once.
#define WARPSIM_HALF_VIA_FLOAT(name, pair_name, expression) \
  WARPSIM_HALF __half name(__half left, __half right) {     \
    const float a = left, b = right;                        \
    return expression;                                      \
  }                                                         \
  WARPSIM_HALF __half2 pair_name(__half2 a, __half2 b) { return {name(a.x, b.x), name(a.y, b.y)}; }
WARPSIM_HALF_VIA_FLOAT(__hdiv, __h2div, a / b)
WARPSIM_HALF_VIA_FLOAT(__hmin, __hmin2, __builtin_fminf(a, b))
WARPSIM_HALF_VIA_FLOAT(__hmax, __hmax2, __builtin_fmaxf(a, b))
#undef WARPSIM_HALF_VIA_FLOAT

// A pair compares to 1.0 or 0.0 in each half (__heq2) or to whether both hold (__hbeq2).
#define WARPSIM_HALF_COMPARISON(name, expression)                    \
  WARPSIM_HALF bool __h##name(__half left, __half right) {           \
    const float a = left, b = right;                                 \
    return expression;                                               \
  }                                                                  \
  WARPSIM_HALF __half2 __h##name##2(__half2 a, __half2 b) {          \
    return {float(__h##name(a.x, b.x)), float(__h##name(a.y, b.y))}; \
  }                                                                  \
  WARPSIM_HALF bool __hb##name##2(__half2 a, __half2 b) {            \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);               \
  }
#define WARPSIM_HALF_RELATION(name, holds)                                                 \
  WARPSIM_HALF_COMPARISON(name, !__builtin_isunordered(a, b) && a holds b)                 \
  WARPSIM_HALF_COMPARISON(name##u, __builtin_isunordered(a, b) || a holds b)               \
  WARPSIM_HALF bool operator holds(__half a, __half b) { return float(a) holds float(b); } \
  WARPSIM_HALF bool operator holds(__half2 a, __half2 b) { return a.x holds b.x && a.y holds b.y; }
WARPSIM_HALF_RELATION(eq, ==)
WARPSIM_HALF_RELATION(ne, !=)
WARPSIM_HALF_RELATION(lt, <)
WARPSIM_HALF_RELATION(le, <=)
WARPSIM_HALF_RELATION(gt, >)
WARPSIM_HALF_RELATION(ge, >=)
#undef WARPSIM_HALF_RELATION
#undef WARPSIM_HALF_COMPARISON

WARPSIM_HALF bool __hisnan(__half h) { return __half_as_ushort(__habs(h)) > 0x7c00; }
WARPSIM_HALF __half2 __hisnan2(__half2 pair) {
  return {float(__hisnan(pair.x)), float(__hisnan(pair.y))};
}
/// -1, 0 or 1.
WARPSIM_HALF int __hisinf(__half h) {
  return (__half_as_ushort(h) == 0x7c00) - (__half_as_ushort(h) == 0xfc00);
}

#ifdef __CUDA_ARCH__
#define WARPSIM_ON_DEVICE_ELSE(device, host) device
#else
#define WARPSIM_ON_DEVICE_ELSE(device, host) host
#endif
#define WARPSIM_HALF_OPERATOR(op, assign, name, pair_name)                           \
  WARPSIM_HALF __half operator op(__half a, __half b) {                              \
    return WARPSIM_ON_DEVICE_ELSE(name(a, b), float(a) op float(b));                 \
  }                                                                                  \
  WARPSIM_HALF __half2 operator op(__half2 a, __half2 b) {                           \
    return WARPSIM_ON_DEVICE_ELSE(pair_name(a, b), __half2(a.x op b.x, a.y op b.y)); \
  }                                                                                  \
  WARPSIM_HALF __half& operator assign(__half& a, __half b) { return a = a op b; }   \
  WARPSIM_HALF __half2& operator assign(__half2& a, __half2 b) { return a = a op b; }
WARPSIM_HALF_OPERATOR(+, +=, __hadd, __hadd2)
WARPSIM_HALF_OPERATOR(-, -=, __hsub, __hsub2)
WARPSIM_HALF_OPERATOR(*, *=, __hmul, __hmul2)
WARPSIM_HALF_OPERATOR(/, /=, __hdiv, __h2div)
#undef WARPSIM_HALF_OPERATOR
#undef WARPSIM_ON_DEVICE_ELSE

#define WARPSIM_HALF_STEP(Half, op, step)                       \
  WARPSIM_HALF Half& operator op(Half& h) { return h += step; } \
  WARPSIM_HALF Half operator op(Half& h, int) {                 \
    const Half old = h;                                         \
    h += step;                                                  \
    return old;                                                 \
  }
WARPSIM_HALF_STEP(__half, ++, __half(1))
WARPSIM_HALF_STEP(__half, --, __half(-1))
WARPSIM_HALF_STEP(__half2, ++, __half2(1, 1))
WARPSIM_HALF_STEP(__half2, --, __half2(-1, -1))
#undef WARPSIM_HALF_STEP

WARPSIM_HALF __half operator+(__half h) { return h; }
WARPSIM_HALF __half operator-(__half h) { return __hneg(h); }
WARPSIM_HALF __half2 operator+(__half2 pair) { return pair; }
WARPSIM_HALF __half2 operator-(__half2 pair) { return __hneg2(pair); }

#define WARPSIM_HALF_FUNCTION(name, in_float)                               \
  WARPSIM_INTRINSIC __half h##name(__half h) { return in_float(float(h)); } \
  WARPSIM_INTRINSIC __half2 h2##name(__half2 pair) { return {h##name(pair.x), h##name(pair.y)}; }
WARPSIM_HALF_FUNCTION(ceil, ceilf)
WARPSIM_HALF_FUNCTION(cos, cosf)
WARPSIM_HALF_FUNCTION(exp, expf)
WARPSIM_HALF_FUNCTION(exp10, exp10f)
WARPSIM_HALF_FUNCTION(exp2, exp2f)
WARPSIM_HALF_FUNCTION(floor, floorf)
WARPSIM_HALF_FUNCTION(log, logf)
WARPSIM_HALF_FUNCTION(log10, log10f)
WARPSIM_HALF_FUNCTION(log2, log2f)
WARPSIM_HALF_FUNCTION(rcp, __frcp_rn)
WARPSIM_HALF_FUNCTION(rint, rintf)
WARPSIM_HALF_FUNCTION(rsqrt, rsqrtf)
WARPSIM_HALF_FUNCTION(sin, sinf)
WARPSIM_HALF_FUNCTION(sqrt, sqrtf)
WARPSIM_HALF_FUNCTION(tanh, tanhf)
WARPSIM_HALF_FUNCTION(trunc, truncf)
#undef WARPSIM_HALF_FUNCTION
