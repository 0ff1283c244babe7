// The PTX behind mma.h, as an overload for each shape and type that exists. clang's builtins for it
// are not convergent, so it may move them to where only some lanes run.
#pragma once
#pragma clang system_header

#include "fragments.h"

namespace __warpsim {

struct Plain {};
struct Saturating {};
struct BitXor {};
struct BitAnd {};

/// A fragment as PTX takes it.
template <class Fragment>
struct Registers {
  using Word = std::conditional_t<sizeof(typename Fragment::storage_element_type) == 8,
                                  unsigned long long, unsigned>;
  Word word[sizeof(Fragment) / sizeof(Word)];
};

template <class Fragment>
WARPSIM_INTRINSIC Registers<Fragment> registers_of(const Fragment& tile) {
  return __builtin_bit_cast(Registers<Fragment>, tile);
}

// A list of registers in an instruction, and the operands that go with it.
#define WARPSIM_LIST1(r) "%[" #r "0]"
#define WARPSIM_LIST2(r) WARPSIM_LIST1(r) ", %[" #r "1]"
#define WARPSIM_LIST4(r) WARPSIM_LIST2(r) ", %[" #r "2], %[" #r "3]"
#define WARPSIM_LIST8(r) WARPSIM_LIST4(r) ", %[" #r "4], %[" #r "5], %[" #r "6], %[" #r "7]"
#define WARPSIM_LIST(count, r) "{" WARPSIM_LIST##count(r) "}"
#define WARPSIM_WORD(r, i, reg) [r##i] reg(r.word[i])
#define WARPSIM_WORDS1(r, reg) WARPSIM_WORD(r, 0, reg)
#define WARPSIM_WORDS2(r, reg) WARPSIM_WORDS1(r, reg), WARPSIM_WORD(r, 1, reg)
#define WARPSIM_WORDS4(r, reg) \
  WARPSIM_WORDS2(r, reg), WARPSIM_WORD(r, 2, reg), WARPSIM_WORD(r, 3, reg)
#define WARPSIM_WORDS8(r, reg)                                              \
  WARPSIM_WORDS4(r, reg), WARPSIM_WORD(r, 4, reg), WARPSIM_WORD(r, 5, reg), \
      WARPSIM_WORD(r, 6, reg), WARPSIM_WORD(r, 7, reg)

#define WARPSIM_SHAPE(m, n, k) ".m" #m "n" #n "k" #k
#define WARPSIM_FRAGMENT(Use, m, n, k, ...) \
  nvcuda::wmma::fragment<nvcuda::wmma::Use, m, n, k, __VA_ARGS__>
#define WARPSIM_ORDER(order) nvcuda::wmma::order##_major

#define WARPSIM_LOAD(role, Use, Layout, order, m, n, k, T, type, count, reg)                      \
  WARPSIM_INTRINSIC void load_fragment(WARPSIM_FRAGMENT(Use, m, n, k, T, Layout) & tile,          \
                                       const void* from, unsigned stride, WARPSIM_ORDER(order)) { \
    Registers<WARPSIM_FRAGMENT(Use, m, n, k, T, Layout)> d;                                       \
    asm volatile("wmma.load." #role ".sync.aligned." #order WARPSIM_SHAPE(m, n, k) type           \
                 " " WARPSIM_LIST(count, d) ", [%[from]], %[stride];"                             \
                 : WARPSIM_WORDS##count(d, "=" reg)                                               \
                 : [from] "l"(from), [stride] "r"(stride)                                         \
                 : "memory");                                                                     \
    __builtin_memcpy(&tile, &d, sizeof d);                                                        \
  }
#define WARPSIM_LOAD_FACTOR(role, order, ...) \
  WARPSIM_LOAD(role, matrix_##role, WARPSIM_ORDER(order), order, __VA_ARGS__)

#define WARPSIM_MOVE_SUMS(order, m, n, k, T, type, count, reg)                                  \
  WARPSIM_LOAD(c, accumulator, void, order, m, n, k, T, type, count, reg)                       \
  WARPSIM_INTRINSIC void store_fragment(void* to,                                               \
                                        const WARPSIM_FRAGMENT(accumulator, m, n, k, T) & tile, \
                                        unsigned stride, WARPSIM_ORDER(order)) {                \
    const auto d = registers_of(tile);                                                          \
    asm volatile("wmma.store.d.sync.aligned." #order WARPSIM_SHAPE(m, n, k) type                \
                 " [%[to]], " WARPSIM_LIST(count, d) ", %[stride];"                             \
                 :                                                                              \
                 : WARPSIM_WORDS##count(d, reg), [to] "l"(to), [stride] "r"(stride)             \
                 : "memory");                                                                   \
  }
#define WARPSIM_SUMS(...) WARPSIM_MOVE_SUMS(row, __VA_ARGS__) WARPSIM_MOVE_SUMS(col, __VA_ARGS__)

// `before` and `after` are the instruction's modifiers on either side of its orders and shape.
#define WARPSIM_PRODUCT(a_order, b_order, Kind, before, after, m, n, k, T, a_count, b_count, D,  \
                        d_count, C, c_count, reg)                                                \
  WARPSIM_INTRINSIC void multiply_fragments(                                                     \
      WARPSIM_FRAGMENT(accumulator, m, n, k, D) & result,                                        \
      const WARPSIM_FRAGMENT(matrix_a, m, n, k, T, WARPSIM_ORDER(a_order)) & left,               \
      const WARPSIM_FRAGMENT(matrix_b, m, n, k, T, WARPSIM_ORDER(b_order)) & right,              \
      const WARPSIM_FRAGMENT(accumulator, m, n, k, C) & sums, Kind) {                            \
    const auto a = registers_of(left);                                                           \
    const auto b = registers_of(right);                                                          \
    const auto c = registers_of(sums);                                                           \
    Registers<WARPSIM_FRAGMENT(accumulator, m, n, k, D)> d;                                      \
    asm volatile("wmma.mma" before ".sync.aligned." #a_order "." #b_order WARPSIM_SHAPE(m, n, k) \
                     after                                                                       \
                 " " WARPSIM_LIST(d_count, d) ", " WARPSIM_LIST(a_count, a) ", " WARPSIM_LIST(   \
                     b_count, b) ", " WARPSIM_LIST(c_count, c) ";"                               \
                 : WARPSIM_WORDS##d_count(d, "=" reg)                                            \
                 : WARPSIM_WORDS##a_count(a, reg), WARPSIM_WORDS##b_count(b, reg),               \
                   WARPSIM_WORDS##c_count(c, reg));                                              \
    __builtin_memcpy(&result, &d, sizeof d);                                                     \
  }
#define WARPSIM_PRODUCTS(Kind, ...)                \
  WARPSIM_PRODUCT(row, row, Kind, "", __VA_ARGS__) \
  WARPSIM_PRODUCT(row, col, Kind, "", __VA_ARGS__) \
  WARPSIM_PRODUCT(col, row, Kind, "", __VA_ARGS__) \
  WARPSIM_PRODUCT(col, col, Kind, "", __VA_ARGS__)

#define WARPSIM_FACTORS(m, n, k, T, type, a_count, b_count, reg) \
  WARPSIM_LOAD_FACTOR(a, row, m, n, k, T, type, a_count, reg)    \
  WARPSIM_LOAD_FACTOR(a, col, m, n, k, T, type, a_count, reg)    \
  WARPSIM_LOAD_FACTOR(b, row, m, n, k, T, type, b_count, reg)    \
  WARPSIM_LOAD_FACTOR(b, col, m, n, k, T, type, b_count, reg)

#define WARPSIM_BYTES(m, n, T, type, a_count, b_count)                                            \
  WARPSIM_FACTORS(m, n, 16, T, type, a_count, b_count, "r")                                       \
  WARPSIM_PRODUCTS(Plain, ".s32" type type ".s32", m, n, 16, T, a_count, b_count, int, 8, int, 8, \
                   "r")                                                                           \
  WARPSIM_PRODUCTS(Saturating, ".s32" type type ".s32.satfinite", m, n, 16, T, a_count, b_count,  \
                   int, 8, int, 8, "r")

// The last four are how many registers A and B take in bfloat16, and in bytes.
#define WARPSIM_DEPTH_16(m, n, a_halves, b_halves, a_bytes, b_bytes)                         \
  WARPSIM_SUMS(m, n, 16, __half, ".f16", 4, "r")                                             \
  WARPSIM_SUMS(m, n, 16, float, ".f32", 8, "r")                                              \
  WARPSIM_SUMS(m, n, 16, int, ".s32", 8, "r")                                                \
  WARPSIM_FACTORS(m, n, 16, __half, ".f16", 8, 8, "r")                                       \
  WARPSIM_PRODUCTS(Plain, ".f16.f16", m, n, 16, __half, 8, 8, __half, 4, __half, 4, "r")     \
  WARPSIM_PRODUCTS(Plain, ".f16.f32", m, n, 16, __half, 8, 8, __half, 4, float, 8, "r")      \
  WARPSIM_PRODUCTS(Plain, ".f32.f16", m, n, 16, __half, 8, 8, float, 8, __half, 4, "r")      \
  WARPSIM_PRODUCTS(Plain, ".f32.f32", m, n, 16, __half, 8, 8, float, 8, float, 8, "r")       \
  WARPSIM_FACTORS(m, n, 16, __nv_bfloat16, ".bf16", a_halves, b_halves, "r")                 \
  WARPSIM_PRODUCTS(Plain, ".f32.bf16.bf16.f32", m, n, 16, __nv_bfloat16, a_halves, b_halves, \
                   float, 8, float, 8, "r")                                                  \
  WARPSIM_BYTES(m, n, signed char, ".s8", a_bytes, b_bytes)                                  \
  WARPSIM_BYTES(m, n, unsigned char, ".u8", a_bytes, b_bytes)
WARPSIM_DEPTH_16(16, 16, 4, 4, 2, 2)
WARPSIM_DEPTH_16(32, 8, 8, 2, 4, 1)
WARPSIM_DEPTH_16(8, 32, 2, 8, 1, 4)

WARPSIM_SUMS(16, 16, 8, float, ".f32", 8, "r")
WARPSIM_FACTORS(16, 16, 8, nvcuda::wmma::precision::tf32, ".tf32", 4, 4, "r")
WARPSIM_PRODUCTS(Plain, ".f32.tf32.tf32.f32", 16, 16, 8, nvcuda::wmma::precision::tf32, 4, 4, float,
                 8, float, 8, "r")

WARPSIM_SUMS(8, 8, 4, double, ".f64", 2, "l")
WARPSIM_FACTORS(8, 8, 4, double, ".f64", 1, 1, "l")
WARPSIM_PRODUCTS(Plain, ".f64.f64.f64.f64", 8, 8, 4, double, 1, 1, double, 2, double, 2, "l")

// Below a byte, A is always by rows and B by columns.
#define WARPSIM_PACKED_FACTORS(k, type)                                                           \
  WARPSIM_LOAD_FACTOR(a, row, 8, 8, k, nvcuda::wmma::experimental::precision::type, "." #type, 1, \
                      "r")                                                                        \
  WARPSIM_LOAD_FACTOR(b, col, 8, 8, k, nvcuda::wmma::experimental::precision::type, "." #type, 1, \
                      "r")
#define WARPSIM_PACKED_PRODUCT(Kind, before, after, k, type)                             \
  WARPSIM_PRODUCT(row, col, Kind, before, ".s32." #type "." #type ".s32" after, 8, 8, k, \
                  nvcuda::wmma::experimental::precision::type, 1, 1, int, 2, int, 2, "r")
WARPSIM_SUMS(8, 8, 32, int, ".s32", 2, "r")
WARPSIM_PACKED_FACTORS(32, s4)
WARPSIM_PACKED_PRODUCT(Plain, "", "", 32, s4)
WARPSIM_PACKED_PRODUCT(Saturating, "", ".satfinite", 32, s4)
WARPSIM_PACKED_FACTORS(32, u4)
WARPSIM_PACKED_PRODUCT(Plain, "", "", 32, u4)
WARPSIM_PACKED_PRODUCT(Saturating, "", ".satfinite", 32, u4)
WARPSIM_SUMS(8, 8, 128, int, ".s32", 2, "r")
WARPSIM_PACKED_FACTORS(128, b1)
WARPSIM_PACKED_PRODUCT(BitXor, ".xor.popc", "", 128, b1)
WARPSIM_PACKED_PRODUCT(BitAnd, ".and.popc", "", 128, b1)

}  // namespace __warpsim
