// needs: cc 9.0a - wgmma from N = 8 to 256, dense and sparse, with mixed types and A in registers
// flags: -arch=sm_90a -cudart shared
#include "common.h"

// After the accumulators come the descriptors of A and B, the metadata and A's registers.
#define FORM(Name, COUNT, op, operands)                                                  \
  struct Name {                                                                          \
    static constexpr int kSums = COUNT;                                                  \
    static __device__ void run(unsigned* d, uint64_t a, uint64_t b, const unsigned* r) { \
      SM90A("wgmma.mma_async." op " {" REGS##COUNT "}, " operands ";"                    \
            : SUMS##COUNT(d)                                                             \
            : "l"(a), "l"(b), "r"(r[4]), "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3])      \
            : "memory");                                                                 \
    }                                                                                    \
  };
#define DENSE(Name, COUNT, op, operands) FORM(Name, COUNT, "sync.aligned." op, operands)
#define SPARSE(Name, COUNT, op, operands) FORM(Name, COUNT, "sp.sync.aligned." op, operands)

DENSE(F16, 4, "m64n8k16.f32.f16.f16", "%4, %5, 1, 1, 1, 0, 0")
DENSE(Bf16, 20, "m64n40k16.f32.bf16.bf16", "{%23, %24, %25, %26}, %21, 1, 1, 1, 1")
DENSE(Bf16Wide, 64, "m64n128k16.f32.bf16.bf16", "%64, %65, 1, 1, -1, 1, 1")
DENSE(F16Narrow, 64, "m64n256k16.f16.f16.f16", "%64, %65, 1, 1, 1, 0, 1")
DENSE(Tf32, 12, "m64n24k8.f32.tf32.tf32", "{%15, %16, %17, %18}, %13, 1, -1, -1")
DENSE(E5m2, 24, "m64n48k32.f32.e5m2.e4m3", "%24, %25, 1, 1, 1")
DENSE(E4m3Narrow, 4, "m64n16k32.f16.e4m3.e5m2", "{%7, %8, %9, %10}, %5, 1, 1, 1")
DENSE(U8, 12, "m64n24k32.satfinite.s32.u8.s8", "{%15, %16, %17, %18}, %13, 1")
SPARSE(SpF16, 20, "m64n40k32.f32.f16.f16", "%20, %21, %22, 1, 1, 1, 1, 0, 0")
SPARSE(SpBf16, 12, "m64n24k32.f32.bf16.bf16", "{%15, %16, %17, %18}, %13, %14, 0, 1, 1, 1, 1")
SPARSE(SpTf32, 8, "m64n16k16.f32.tf32.tf32", "%8, %9, %10, 0, 1, 1, 1")
SPARSE(SpE4m3, 8, "m64n16k64.f32.e4m3.e4m3", "%8, %9, %10, 0, 1, 1, 1")
SPARSE(SpS8, 24, "m64n48k64.s32.s8.u8", "{%27, %28, %29, %30}, %25, %26, 0, 1")

// An operand of two instructions. In shared memory it is cut into panels `width` bytes wide.
struct Operand {
  const uint4* data;
  int rows, row_bytes, width;
  bool transposed;

  __device__ void stage(char* tile) const {
    for (int i = threadIdx.x; i < rows * row_bytes / 16; i += blockDim.x) {
      const int row = i * 16 / row_bytes, byte = i * 16 % row_bytes;
      *(uint4*)(tile + swizzled((byte / width * rows + row) * width + byte % width, width)) =
          data[i];
    }
  }

  __device__ uint64_t descriptor(const char* tile, int step) const {
    const int panel = rows * width, byte = step * row_bytes / 2;
    tile += transposed ? step * panel / 2 : byte / width * panel + byte % width;
    const bool swap = transposed && width == 16;
    const uint64_t leading = swap ? 128 : panel, stride = swap ? panel : 8 * width;
    const uint64_t mode = width == 16 ? 0 : width == 32 ? 3 : 128 / width;
    return shared_address(tile) / 16 % 0x4000 | leading / 16 << 16 | stride / 16 << 32 | mode << 62;
  }
};

// `pair` is the number of registers that hold two neighbours of a row of D.
template <class Form>
__global__ void product(Operand a, Operand b, const unsigned* metadata, unsigned* d, int pair) {
  alignas(1024) __shared__ char a_tile[8192], b_tile[16384];
  const int t = threadIdx.x, row = t / 32 * 16 + t % 32 / 4;
  a.stage(a_tile);
  b.stage(b_tile);
  auto sum_at = [&](int i) {
    const int group = pair == 2 ? i / 2 : i;
    return (row + group % 2 * 8) * Form::kSums * 2 + (group / 2 * 4 + t % 4) * pair +
           (i & (pair - 1));
  };
  unsigned sum[Form::kSums], registers[2][5];
  for (int i = 0; i < Form::kSums; i++) sum[i] = d[sum_at(i)];
  for (int i = 0; i < 8; i++)
    registers[i / 4][i % 4] = ((unsigned*)a.data)[(row + i % 2 * 8) * 16 + i / 2 * 4 + t % 4];
  for (int step = 0; step < 2; step++) registers[step][4] = metadata[step * 128 + t];
  const uint64_t da[] = {a.descriptor(a_tile, 0), a.descriptor(a_tile, 1)};
  const uint64_t db[] = {b.descriptor(b_tile, 0), b.descriptor(b_tile, 1)};
  proxy_fence();
  __syncthreads();
  SM90A("wgmma.fence.sync.aligned;" ::: "memory");
  for (int step = 0; step < 2; step++) Form::run(sum, da[step], db[step], registers[step]);
  SM90A("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
  for (unsigned& x : sum) asm volatile("" : "+r"(x)::"memory");  // no read may precede the wait
  for (int i = 0; i < Form::kSums; i++) d[sum_at(i)] = sum[i];
}

Operand operand(const Matrix& logical, int width, bool transposed) {
  const Matrix m = transposed ? logical.transposed() : logical;
  return {(uint4*)upload(m.bytes), m.rows, m.row_bytes(), width, transposed};
}

enum Option { kTransposeA = 1, kTransposeB = 2, kNegate = 4, kSparse = 8, kSelector1 = 16 };

template <class Form>
void run(const char* name, Type ta, Type tb, Type td, int width, double tolerance,
         int options = 0) {
  const int n = Form::kSums * 64 / td.bits, kept = 512 / ta.bits;
  const bool sparse = options & kSparse;
  const Matrix a = random_matrix(ta, 64, kept), b = random_matrix(tb, n, sparse ? 2 * kept : kept);
  const Matrix c = random_matrix(td, 64, n);
  const auto metadata = random_metadata(ta, 256);
  unsigned* d = (unsigned*)upload(c.bytes);
  product<Form><<<1, 128>>>(operand(a, width, options & kTransposeA),
                            operand(b, width, options & kTransposeB), upload(metadata), d,
                            td.bits / 16);
  printf("n%d, width %d, ", n, width);
  check_product(report_matrix(name, d, td, 64, n),
                sparse ? expand(a, 32, metadata, options / kSelector1) : a, b, c, tolerance,
                options & kNegate ? -1 : 1);
}

int main() {
  run<F16>("f16", kF16, kF16, kF32, 32, 1e-5);
  run<Bf16>("bf16, A in registers, B transposed", kBf16, kBf16, kF32, 16, 1e-5, kTransposeB);
  run<Bf16Wide>("bf16, both transposed, -B", kBf16, kBf16, kF32, 128, 1e-5,
                kTransposeA | kTransposeB | kNegate);
  run<F16Narrow>("f16 to f16, B transposed", kF16, kF16, kF16, 64, 5e-3, kTransposeB);
  run<Tf32>("tf32, -A in registers, -B", kF32, kF32, kF32, 64, 3e-3);
  run<E5m2>("e5m2 by e4m3", kE5m2, kE4m3, kF32, 32, 5e-3);
  run<E4m3Narrow>("e4m3 in registers by e5m2 to f16", kE4m3, kE5m2, kF16, 128, 8e-3);
  run<U8>("u8 in registers by s8, saturated", kU8, kS8, kS32, 16, 0);
  run<SpF16>("sparse f16", kF16, kF16, kF32, 128, 1e-5, kSparse | kSelector1);
  run<SpBf16>("sparse bf16 in registers", kBf16, kBf16, kF32, 16, 1e-5, kSparse | kTransposeB);
  run<SpTf32>("sparse tf32", kF32, kF32, kF32, 64, 3e-3, kSparse);
  run<SpE4m3>("sparse e4m3", kE4m3, kE4m3, kF32, 16, 5e-3, kSparse);
  run<SpS8>("sparse s8 in registers by u8", kS8, kU8, kS32, 128, 0, kSparse);
}
