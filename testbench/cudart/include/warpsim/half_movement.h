// Moving half-precision values: to integers, between lanes, and atomically into memory.
#pragma once
#pragma clang system_header

#include "half_arithmetic.h"
#include "ptx_instruction.h"
#include "warp.h"

#define WARPSIM_HALF_TO(Integer, name, instruction, reg)                          \
  WARPSIM_INTRINSIC Integer name(__half h) {                                      \
    Integer result;                                                               \
    asm(instruction ".f16 %0, %1;" : "=" reg(result) : "h"(__half_as_ushort(h))); \
    return result;                                                                \
  }
#define WARPSIM_HALF_TO_INTEGERS(mode, modifier)                                      \
  WARPSIM_HALF_TO(short, __half2short_##mode, "cvt." modifier "i.s16", "h")           \
  WARPSIM_HALF_TO(unsigned short, __half2ushort_##mode, "cvt." modifier "i.u16", "h") \
  WARPSIM_HALF_TO(int, __half2int_##mode, "cvt." modifier "i.s32", "r")               \
  WARPSIM_HALF_TO(unsigned, __half2uint_##mode, "cvt." modifier "i.u32", "r")         \
  WARPSIM_HALF_TO(long long, __half2ll_##mode, "cvt." modifier "i.s64", "l")          \
  WARPSIM_HALF_TO(unsigned long long, __half2ull_##mode, "cvt." modifier "i.u64", "l")
WARPSIM_FOR_EACH_ROUNDING(WARPSIM_HALF_TO_INTEGERS)
#undef WARPSIM_HALF_TO_INTEGERS
#undef WARPSIM_HALF_TO

WARPSIM_SHUFFLES(__half)
WARPSIM_SHUFFLES(__half2)

#define WARPSIM_HALF_ATOMIC_ADD(Half, type, reg)                \
  WARPSIM_INTRINSIC Half atomicAdd(Half* address, Half value) { \
    decltype(__warpsim::packed(value)) old;                     \
    asm volatile("atom.add.noftz." type " %0, [%1], %2;"        \
                 : "=" reg(old)                                 \
                 : "l"(address), reg(__warpsim::packed(value))  \
                 : "memory");                                   \
    return __warpsim::unpacked(old);                            \
  }
WARPSIM_HALF_ATOMIC_ADD(__half, "f16", "h")
WARPSIM_HALF_ATOMIC_ADD(__half2, "f16x2", "r")
#undef WARPSIM_HALF_ATOMIC_ADD
