// Bit casts, and conversions in each rounding mode. Conversions to integers saturate.
#pragma once
#pragma clang system_header

#include "ptx_instruction.h"

#define WARPSIM_BIT_CAST(To, name, From) \
  WARPSIM_INTRINSIC To name(From value) { return __builtin_bit_cast(To, value); }
WARPSIM_BIT_CAST(int, __float_as_int, float)
WARPSIM_BIT_CAST(unsigned, __float_as_uint, float)
WARPSIM_BIT_CAST(float, __int_as_float, int)
WARPSIM_BIT_CAST(float, __uint_as_float, unsigned)
WARPSIM_BIT_CAST(long long, __double_as_longlong, double)
WARPSIM_BIT_CAST(double, __longlong_as_double, long long)
#undef WARPSIM_BIT_CAST

WARPSIM_INTRINSIC int __double2hiint(double value) { return __nvvm_d2i_hi(value); }
WARPSIM_INTRINSIC int __double2loint(double value) { return __nvvm_d2i_lo(value); }
WARPSIM_INTRINSIC double __hiloint2double(int high, int low) { return __nvvm_lohi_i2d(low, high); }

// Every 32-bit integer is a double, so these two have no other mode.
WARPSIM_INTRINSIC double __int2double_rn(int value) { return value; }
WARPSIM_INTRINSIC double __uint2double_rn(unsigned value) { return value; }

#define WARPSIM_TO_INTEGERS(Float, type, reg, mode, modifier)                                     \
  WARPSIM_PTX_UNARY(int, __##Float##2int_##mode, Float, "cvt." modifier "i.s32." type, "r", reg)  \
  WARPSIM_PTX_UNARY(unsigned, __##Float##2uint_##mode, Float, "cvt." modifier "i.u32." type, "r", \
                    reg)                                                                          \
  WARPSIM_PTX_UNARY(long long, __##Float##2ll_##mode, Float, "cvt." modifier "i.s64." type, "l",  \
                    reg)                                                                          \
  WARPSIM_PTX_UNARY(unsigned long long, __##Float##2ull_##mode, Float,                            \
                    "cvt." modifier "i.u64." type, "l", reg)

#define WARPSIM_CONVERSIONS(mode, modifier)                                                      \
  WARPSIM_TO_INTEGERS(float, "f32", "f", mode, modifier)                                         \
  WARPSIM_TO_INTEGERS(double, "f64", "d", mode, modifier)                                        \
  WARPSIM_PTX_UNARY(float, __int2float_##mode, int, "cvt." modifier ".f32.s32", "f", "r")        \
  WARPSIM_PTX_UNARY(float, __uint2float_##mode, unsigned, "cvt." modifier ".f32.u32", "f", "r")  \
  WARPSIM_PTX_UNARY(float, __ll2float_##mode, long long, "cvt." modifier ".f32.s64", "f", "l")   \
  WARPSIM_PTX_UNARY(float, __ull2float_##mode, unsigned long long, "cvt." modifier ".f32.u64",   \
                    "f", "l")                                                                    \
  WARPSIM_PTX_UNARY(double, __ll2double_##mode, long long, "cvt." modifier ".f64.s64", "d", "l") \
  WARPSIM_PTX_UNARY(double, __ull2double_##mode, unsigned long long, "cvt." modifier ".f64.u64", \
                    "d", "l")                                                                    \
  WARPSIM_PTX_UNARY(float, __double2float_##mode, double, "cvt." modifier ".f32.f64", "f", "d")
WARPSIM_FOR_EACH_ROUNDING(WARPSIM_CONVERSIONS)
#undef WARPSIM_CONVERSIONS
#undef WARPSIM_TO_INTEGERS
