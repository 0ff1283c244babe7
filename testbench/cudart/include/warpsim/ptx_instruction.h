// Macros that define a function as one PTX instruction. `out` and `in` are
// register constraints: h, r and l for 16, 32 and 64 bits, f for float and d for double.
//
// clang has builtins for most of these instructions, but rewrites several into plain C operations,
// which then fuse into fma or become undefined out of range.
#pragma once

#include "../host_defines.h"

#define WARPSIM_PTX_UNARY(Result, name, Operand, instruction, out, in) \
  WARPSIM_INTRINSIC Result name(Operand a) {                           \
    Result result;                                                     \
    asm(instruction " %0, %1;" : "=" out(result) : in(a));             \
    return result;                                                     \
  }

#define WARPSIM_PTX_BINARY(Value, name, instruction, reg)               \
  WARPSIM_INTRINSIC Value name(Value a, Value b) {                      \
    Value result;                                                       \
    asm(instruction " %0, %1, %2;" : "=" reg(result) : reg(a), reg(b)); \
    return result;                                                      \
  }

#define WARPSIM_PTX_TERNARY(Value, name, instruction, reg)                          \
  WARPSIM_INTRINSIC Value name(Value a, Value b, Value c) {                         \
    Value result;                                                                   \
    asm(instruction " %0, %1, %2, %3;" : "=" reg(result) : reg(a), reg(b), reg(c)); \
    return result;                                                                  \
  }

/// Unlike those above it has side effects, and no access moves past it.
#define WARPSIM_PTX_EFFECT(name, instruction) \
  WARPSIM_INTRINSIC void name() { asm volatile(instruction ";" : : : "memory"); }

/// Applies `APPLY(CUDA's suffix, PTX's modifier)` to each rounding mode.
#define WARPSIM_FOR_EACH_ROUNDING(APPLY) \
  APPLY(rn, "rn") APPLY(rz, "rz") APPLY(ru, "rp") APPLY(rd, "rm")
