// needs: cc 9.0 - mma with 8 rows, 4-bit and 1-bit integers and f64, and mma.sp in every type
// flags: -arch=sm_90a -cudart shared
#include "common.h"

// Operands are numbered alike in every form: D from %0, A from %4, B from %8, then the metadata.
#define D2 " {%0, %1}"
#define D4 " {%0, %1, %2, %3}"
#define A1B1 ", {%4}, {%8},"
#define A2B1 ", {%4, %5}, {%8},"
#define A2B2 ", {%4, %5}, {%8, %9},"
#define A4B2 ", {%4, %5, %6, %7}, {%8, %9},"
#define A4B4 ", {%4, %5, %6, %7}, {%8, %9, %10, %11},"
#define FORM(Name, Register, R, text)                                                        \
  struct Name {                                                                              \
    using Word = Register;                                                                   \
    static __device__ void run(Word* d, const Word* a, const Word* b, unsigned metadata) {   \
      asm volatile(text ";"                                                                  \
                   : "+" R(d[0]), "+" R(d[1]), "+" R(d[2]), "+" R(d[3])                      \
                   : R(a[0]), R(a[1]), R(a[2]), R(a[3]), R(b[0]), R(b[1]), R(b[2]), R(b[3]), \
                     "r"(metadata));                                                         \
    }                                                                                        \
  };
#define DOUBLE(Name, op, D, AB) FORM(Name, double, "d", "mma.sync.aligned." op D AB D)
#define DENSE(Name, op, D, AB) FORM(Name, unsigned, "r", "mma.sync.aligned." op D AB D)
#define SPARSE(Name, op, D, AB, selector) \
  FORM(Name, unsigned, "r", "mma.sp::ordered_metadata.sync.aligned." op D AB D ", %12, " #selector)

DOUBLE(F64Small, "m8n8k4.row.col.f64.f64.f64.f64", D2, A1B1)
DOUBLE(F64, "m16n8k8.row.col.f64.f64.f64.f64", D4, A4B2)
DENSE(S8Small, "m8n8k16.row.col.satfinite.s32.s8.u8.s32", D2, A1B1)
DENSE(U8, "m16n8k32.row.col.s32.u8.u8.s32", D4, A4B2)
DENSE(S4Small, "m8n8k32.row.col.s32.s4.s4.s32", D2, A1B1)
DENSE(U4, "m16n8k64.row.col.s32.u4.s4.s32", D4, A4B2)
DENSE(B1, "m16n8k128.row.col.s32.b1.b1.s32.and.popc", D4, A2B1)
DENSE(E4m3, "m16n8k32.row.col.f32.e4m3.e5m2.f32", D4, A4B2)
DENSE(E5m2Narrow, "m16n8k32.row.col.f16.e5m2.e5m2.f16", D2, A4B2)
SPARSE(SpF16, "m16n8k16.row.col.f32.f16.f16.f32", D4, A2B2, 3)
SPARSE(SpF16Narrow, "m16n8k32.row.col.f16.f16.f16.f16", D2, A4B4, 0)
SPARSE(SpBf16, "m16n8k32.row.col.f32.bf16.bf16.f32", D4, A4B4, 1)
SPARSE(SpTf32Short, "m16n8k8.row.col.f32.tf32.tf32.f32", D4, A2B2, 2)
SPARSE(SpTf32, "m16n8k16.row.col.f32.tf32.tf32.f32", D4, A4B4, 0)
SPARSE(SpS8, "m16n8k32.row.col.satfinite.s32.s8.s8.s32", D4, A2B2, 1)
SPARSE(SpU8, "m16n8k64.row.col.s32.u8.s8.s32", D4, A4B4, 0)
SPARSE(SpS4, "m16n8k64.row.col.s32.s4.u4.s32", D4, A2B2, 0)
SPARSE(SpE4m3, "m16n8k64.row.col.f32.e4m3.e4m3.f32", D4, A4B4, 0)

constexpr int kSteps = 3;

// A thread holds `halves` rows of A and D, and so many registers of each row in one instruction.
struct Shape {
  int halves, a_words, b_words, d_words;
};

template <class Form, class Word = typename Form::Word>
__global__ void product(const Word* a, const Word* b, Word* d, const unsigned* metadata, Shape s) {
  const int row = threadIdx.x / 4, quad = threadIdx.x % 4;
  auto sum_at = [&](int i) {
    return ((row + i / s.d_words * 8) * 4 + quad) * s.d_words + i % s.d_words;
  };
  Word sum[4] = {}, fa[4] = {}, fb[4] = {};
  for (int i = 0; i < 4; i++)
    if (i < s.halves * s.d_words) sum[i] = d[sum_at(i)];
  for (int step = 0; step < kSteps; step++) {
    for (int i = 0; i < 4; i++) {
      const int a_row = row + i % s.halves * 8;
      if (i < s.halves * s.a_words)
        fa[i] = a[((a_row * kSteps + step) * s.a_words + i / s.halves) * 4 + quad];
      if (i < s.b_words) fb[i] = b[((row * kSteps + step) * s.b_words + i) * 4 + quad];
    }
    Form::run(sum, fa, fb, metadata[step * 32 + threadIdx.x]);
  }
  for (int i = 0; i < 4; i++)
    if (i < s.halves * s.d_words) d[sum_at(i)] = sum[i];
}

// A dense form has no selector.
template <class Form>
void run(const char* name, int m, int k, Type ta, Type tb, Type td, double tolerance,
         int selector = -1) {
  using Word = typename Form::Word;
  const int kept = selector < 0 ? k : k / 2, quad_bits = 32 * sizeof(Word);
  const Matrix a = random_matrix(ta, m, kSteps * kept), b = random_matrix(tb, 8, kSteps * k);
  const Matrix c = random_matrix(td, m, 8);
  const auto metadata = random_metadata(ta, kSteps * 32);
  const Shape shape = {m / 8, kept * ta.bits / quad_bits, k * tb.bits / quad_bits,
                       8 * td.bits / quad_bits};
  Word* d = (Word*)upload(c.bytes);
  product<Form>
      <<<1, 32>>>((Word*)upload(a.bytes), (Word*)upload(b.bytes), d, upload(metadata), shape);
  printf("m%dn8k%d ", m, k);
  check_product(report_matrix(name, d, td, m, 8),
                selector < 0 ? a : expand(a, kept * ta.bits / 8, metadata, selector), b, c,
                tolerance);
}

int main() {
  run<F64Small>("f64", 8, 4, kF64, kF64, kF64, 1e-14);
  run<F64>("f64", 16, 8, kF64, kF64, kF64, 1e-14);
  run<S8Small>("s8 by u8, saturated", 8, 16, kS8, kU8, kS32, 0);
  run<U8>("u8", 16, 32, kU8, kU8, kS32, 0);
  run<S4Small>("s4", 8, 32, kS4, kS4, kS32, 0);
  run<U4>("u4 by s4", 16, 64, kU4, kS4, kS32, 0);
  run<B1>("b1", 16, 128, kB1, kB1, kS32, 0);
  run<E4m3>("e4m3 by e5m2", 16, 32, kE4m3, kE5m2, kF32, 2e-3);
  run<E5m2Narrow>("e5m2 to f16", 16, 32, kE5m2, kE5m2, kF16, 5e-3);
  run<SpF16>("sparse f16", 16, 16, kF16, kF16, kF32, 1e-5, 3);
  run<SpF16Narrow>("sparse f16 to f16", 16, 32, kF16, kF16, kF16, 5e-3, 0);
  run<SpBf16>("sparse bf16", 16, 32, kBf16, kBf16, kF32, 1e-5, 1);
  run<SpTf32Short>("sparse tf32", 16, 8, kF32, kF32, kF32, 3e-3, 2);
  run<SpTf32>("sparse tf32", 16, 16, kF32, kF32, kF32, 3e-3, 0);
  run<SpS8>("sparse s8, saturated", 16, 32, kS8, kS8, kS32, 0, 1);
  run<SpU8>("sparse u8 by s8", 16, 64, kU8, kS8, kS32, 0, 0);
  run<SpS4>("sparse s4 by u4", 16, 64, kS4, kU4, kS32, 0, 0);
  run<SpE4m3>("sparse e4m3", 16, 64, kE4m3, kE4m3, kF32, 2e-3, 0);
}
