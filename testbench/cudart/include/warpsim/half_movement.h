// Moving 16-bit floats: to integers, between lanes, and atomically into memory. It is read once for
// each format, by way of half_functions.h.
#pragma clang system_header

#define WARPSIM_HALF_TO(Integer, name, instruction, reg) \
  WARPSIM_INTRINSIC Integer name(WARPSIM_ONE h) {        \
    Integer result;                                      \
    asm(instruction "." WARPSIM_PTX_TYPE " %0, %1;"      \
        : "=" reg(result)                                \
        : "h"(__warpsim::packed(h)));                    \
    return result;                                       \
  }
#define WARPSIM_HALF_TO_INTEGERS(mode, modifier)                                                   \
  WARPSIM_HALF_TO(short, WARPSIM_CONVERSION(short_##mode), "cvt." modifier "i.s16", "h")           \
  WARPSIM_HALF_TO(unsigned short, WARPSIM_CONVERSION(ushort_##mode), "cvt." modifier "i.u16", "h") \
  WARPSIM_HALF_TO(int, WARPSIM_CONVERSION(int_##mode), "cvt." modifier "i.s32", "r")               \
  WARPSIM_HALF_TO(unsigned, WARPSIM_CONVERSION(uint_##mode), "cvt." modifier "i.u32", "r")         \
  WARPSIM_HALF_TO(long long, WARPSIM_CONVERSION(ll_##mode), "cvt." modifier "i.s64", "l")          \
  WARPSIM_HALF_TO(unsigned long long, WARPSIM_CONVERSION(ull_##mode), "cvt." modifier "i.u64", "l")
WARPSIM_FOR_EACH_ROUNDING(WARPSIM_HALF_TO_INTEGERS)
#undef WARPSIM_HALF_TO_INTEGERS
#undef WARPSIM_HALF_TO

WARPSIM_SHUFFLES(WARPSIM_ONE)
WARPSIM_SHUFFLES(WARPSIM_TWO)

#define WARPSIM_HALF_ATOMIC_ADD(Half, type, reg)                \
  WARPSIM_INTRINSIC Half atomicAdd(Half* address, Half value) { \
    decltype(__warpsim::packed(value)) old;                     \
    asm volatile("atom.add.noftz." type " %0, [%1], %2;"        \
                 : "=" reg(old)                                 \
                 : "l"(address), reg(__warpsim::packed(value))  \
                 : "memory");                                   \
    return __builtin_bit_cast(Half, old);                       \
  }
WARPSIM_HALF_ATOMIC_ADD(WARPSIM_ONE, WARPSIM_PTX_TYPE, "h")
WARPSIM_HALF_ATOMIC_ADD(WARPSIM_TWO, WARPSIM_PTX_TYPE "x2", "r")
#undef WARPSIM_HALF_ATOMIC_ADD
