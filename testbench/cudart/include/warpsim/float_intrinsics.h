// Arithmetic in a chosen rounding mode, never fused, and the fast approximations of the SFU.
#pragma once
#pragma clang system_header

#include "ptx_instruction.h"

#define WARPSIM_ROUNDED(Float, prefix, fma_name, mode, suffix, reg)            \
  WARPSIM_PTX_BINARY(Float, prefix##add_##mode, "add." suffix, reg)            \
  WARPSIM_PTX_BINARY(Float, prefix##sub_##mode, "sub." suffix, reg)            \
  WARPSIM_PTX_BINARY(Float, prefix##mul_##mode, "mul." suffix, reg)            \
  WARPSIM_PTX_BINARY(Float, prefix##div_##mode, "div." suffix, reg)            \
  WARPSIM_PTX_TERNARY(Float, fma_name##_##mode, "fma." suffix, reg)            \
  WARPSIM_PTX_UNARY(Float, prefix##rcp_##mode, Float, "rcp." suffix, reg, reg) \
  WARPSIM_PTX_UNARY(Float, prefix##sqrt_##mode, Float, "sqrt." suffix, reg, reg)
#define WARPSIM_ROUNDED_ARITHMETIC(mode, modifier)                \
  WARPSIM_ROUNDED(float, __f, __fmaf, mode, modifier ".f32", "f") \
  WARPSIM_ROUNDED(double, __d, __fma, mode, modifier ".f64", "d") \
  WARPSIM_PTX_TERNARY(float, __fmaf_ieee_##mode, "fma." modifier ".f32", "f")
WARPSIM_FOR_EACH_ROUNDING(WARPSIM_ROUNDED_ARITHMETIC)
#undef WARPSIM_ROUNDED_ARITHMETIC
#undef WARPSIM_ROUNDED

// PTX has no correctly rounded reciprocal square root; the extra bits of a double supply it.
WARPSIM_INTRINSIC float __frsqrt_rn(float x) { return float(__drcp_rn(__dsqrt_rn(x))); }

WARPSIM_PTX_UNARY(float, __saturatef, float, "cvt.sat.f32.f32", "f", "f")
WARPSIM_PTX_UNARY(float, __sinf, float, "sin.approx.f32", "f", "f")
WARPSIM_PTX_UNARY(float, __cosf, float, "cos.approx.f32", "f", "f")
WARPSIM_PTX_UNARY(float, __log2f, float, "lg2.approx.f32", "f", "f")
WARPSIM_PTX_BINARY(float, __fdividef, "div.approx.f32", "f")

WARPSIM_INTRINSIC float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
WARPSIM_INTRINSIC void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}
WARPSIM_INTRINSIC float __expf(float x) { return __nvvm_ex2_approx_f(x * 1.44269504f); }
WARPSIM_INTRINSIC float __exp10f(float x) { return __nvvm_ex2_approx_f(x * 3.32192809f); }
WARPSIM_INTRINSIC float __logf(float x) { return __log2f(x) * 0.693147181f; }
WARPSIM_INTRINSIC float __log10f(float x) { return __log2f(x) * 0.301029996f; }
WARPSIM_INTRINSIC float __powf(float x, float y) { return __nvvm_ex2_approx_f(y * __log2f(x)); }
WARPSIM_INTRINSIC float fdividef(float x, float y) { return x / y; }
