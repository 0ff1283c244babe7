// DPX: minima and maxima of three values, of a sum and a value, and cut off at zero.
#pragma once
#pragma clang system_header

#include "../host_defines.h"

// As templates, those that a program does not call cost it no time to compile.
#define WARPSIM_DPX(Value, name, text)                                        \
  template <class = void>                                                     \
  WARPSIM_INTRINSIC Value name(Value a, Value b, Value c) {                   \
    Value result;                                                             \
    asm("{ .reg .b32 t; " text " }" : "=r"(result) : "r"(a), "r"(b), "r"(c)); \
    return result;                                                            \
  }

// `relu` ends the function's name, and `cut` is its modifier in PTX.
#define WARPSIM_DPX_OF_THREE(op, Value, type, relu, cut)                    \
  WARPSIM_DPX(Value, __vi##op##3_##type##relu,                              \
              #op "." #type " t, %1, %2; " #op cut "." #type " %0, t, %3;") \
  WARPSIM_DPX(Value, __viadd##op##_##type##relu,                            \
              "add." #type " t, %1, %2; " #op cut "." #type " %0, t, %3;")

#define WARPSIM_DPX_SIGNED(op, Value, type)                                 \
  WARPSIM_DPX_OF_THREE(op, Value, type, , "")                               \
  WARPSIM_DPX_OF_THREE(op, Value, type, _relu, ".relu")                     \
  template <class = void>                                                   \
  WARPSIM_INTRINSIC Value __vi##op##_##type##_relu(Value a, Value b) {      \
    Value result;                                                           \
    asm(#op ".relu." #type " %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b)); \
    return result;                                                          \
  }

// These also say whether they chose the first value.
#define WARPSIM_DPX_TELLING(op, holds, letter, sign)                                         \
  template <class = void>                                                                    \
  WARPSIM_INTRINSIC sign int __vib##op##_##letter##32(sign int a, sign int b, bool* first) { \
    *first = a holds b;                                                                      \
    return *first ? a : b;                                                                   \
  }                                                                                          \
  template <class = void>                                                                    \
  WARPSIM_INTRINSIC unsigned __vib##op##_##letter##16x2(unsigned a, unsigned b, bool* high,  \
                                                        bool* low) {                         \
    *high = static_cast<sign short>(a >> 16) holds static_cast<sign short>(b >> 16);         \
    *low = static_cast<sign short>(a) holds static_cast<sign short>(b);                      \
    unsigned result;                                                                         \
    asm(#op "." #letter "16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));                 \
    return result;                                                                           \
  }

#define WARPSIM_DPX_FAMILY(op, holds)             \
  WARPSIM_DPX_SIGNED(op, int, s32)                \
  WARPSIM_DPX_SIGNED(op, unsigned, s16x2)         \
  WARPSIM_DPX_OF_THREE(op, unsigned, u32, , "")   \
  WARPSIM_DPX_OF_THREE(op, unsigned, u16x2, , "") \
  WARPSIM_DPX_TELLING(op, holds, s, signed)       \
  WARPSIM_DPX_TELLING(op, holds, u, unsigned)
WARPSIM_DPX_FAMILY(max, >=)
WARPSIM_DPX_FAMILY(min, <=)

#undef WARPSIM_DPX_FAMILY
#undef WARPSIM_DPX_TELLING
#undef WARPSIM_DPX_SIGNED
#undef WARPSIM_DPX_OF_THREE
#undef WARPSIM_DPX
