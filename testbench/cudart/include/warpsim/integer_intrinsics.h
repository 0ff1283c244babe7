// Bit counting and permutation, partial products, averages and dot products.
#pragma once
#pragma clang system_header

#include "../vector_types.h"
#include "ptx_instruction.h"

WARPSIM_INTRINSIC int __popc(unsigned x) { return __builtin_popcount(x); }
WARPSIM_INTRINSIC int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
WARPSIM_INTRINSIC int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
WARPSIM_INTRINSIC int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
WARPSIM_INTRINSIC int __ffs(int x) { return 32 - __clz(x & (0u - x)); }
WARPSIM_INTRINSIC int __ffsll(long long x) { return 64 - __clzll(x & (0ull - x)); }
WARPSIM_INTRINSIC unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
WARPSIM_INTRINSIC unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}

/// The position of the `offset`-th set bit counted from `base`, downwards if `offset` is negative.
WARPSIM_INTRINSIC unsigned __fns(unsigned mask, unsigned base, int offset) {
  constexpr unsigned kNone = 0xffffffff;
  if (offset == 0) return mask >> base & 1 ? base : kNone;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned position = base; position < 32; position += step) {
    if (mask >> position & 1 && (offset -= step) == 0) return position;
  }
  return kNone;
}

// The fourth bit of each selector would make prmt replicate a sign, which CUDA does not expose.
WARPSIM_INTRINSIC unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  return __nvvm_prmt(low, high, selectors & 0x7777);
}
WARPSIM_PTX_TERNARY(unsigned, __funnelshift_l, "shf.l.wrap.b32", "r")
WARPSIM_PTX_TERNARY(unsigned, __funnelshift_lc, "shf.l.clamp.b32", "r")
WARPSIM_PTX_TERNARY(unsigned, __funnelshift_r, "shf.r.wrap.b32", "r")
WARPSIM_PTX_TERNARY(unsigned, __funnelshift_rc, "shf.r.clamp.b32", "r")

WARPSIM_INTRINSIC int __mul24(int a, int b) { return __nvvm_mul24_i(a, b); }
WARPSIM_INTRINSIC unsigned __umul24(unsigned a, unsigned b) { return __nvvm_mul24_ui(a, b); }
WARPSIM_INTRINSIC int __mulhi(int a, int b) { return __nvvm_mulhi_i(a, b); }
WARPSIM_INTRINSIC unsigned __umulhi(unsigned a, unsigned b) { return __nvvm_mulhi_ui(a, b); }
WARPSIM_INTRINSIC long long __mul64hi(long long a, long long b) { return __nvvm_mulhi_ll(a, b); }
WARPSIM_INTRINSIC unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return __nvvm_mulhi_ull(a, b);
}

WARPSIM_INTRINSIC unsigned __sad(int a, int b, unsigned sum) { return __nvvm_sad_i(a, b, sum); }
WARPSIM_INTRINSIC unsigned __usad(unsigned a, unsigned b, unsigned sum) {
  return __nvvm_sad_ui(a, b, sum);
}

// a + b = 2 (a & b) + (a ^ b) = 2 (a | b) - (a ^ b), which halves without overflow.
WARPSIM_INTRINSIC int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
WARPSIM_INTRINSIC int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
WARPSIM_INTRINSIC unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
WARPSIM_INTRINSIC unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

#define WARPSIM_DOT_PRODUCT(name, instruction, Word, Left, Right)               \
  WARPSIM_PTX_TERNARY(Word, name, instruction, "r")                             \
  WARPSIM_INTRINSIC Word name(Left a, Right b, Word sum) {                      \
    return name(__builtin_bit_cast(Word, a), __builtin_bit_cast(Word, b), sum); \
  }
WARPSIM_DOT_PRODUCT(__dp4a, "dp4a.s32.s32", int, char4, char4)
WARPSIM_DOT_PRODUCT(__dp4a, "dp4a.u32.u32", unsigned, uchar4, uchar4)
WARPSIM_DOT_PRODUCT(__dp2a_lo, "dp2a.lo.s32.s32", int, short2, char4)
WARPSIM_DOT_PRODUCT(__dp2a_lo, "dp2a.lo.u32.u32", unsigned, ushort2, uchar4)
WARPSIM_DOT_PRODUCT(__dp2a_hi, "dp2a.hi.s32.s32", int, short2, char4)
WARPSIM_DOT_PRODUCT(__dp2a_hi, "dp2a.hi.u32.u32", unsigned, ushort2, uchar4)
#undef WARPSIM_DOT_PRODUCT
