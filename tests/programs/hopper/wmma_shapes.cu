// needs: cc 8.0 - wmma in its tall and wide shapes, from padded tiles in shared memory
// flags: -arch=sm_90a -cudart shared
#include <cuda_bf16.h>
#include <mma.h>
#include <type_traits>
#include "common.h"

using namespace nvcuda::wmma;

constexpr int kPadBytes = 32, kSteps = 3;

struct Operand {
  const uint4* data;
  int rows, row_bytes;

  // Returns the tile's pitch in bytes.
  __device__ int stage(char* tile) const {
    const int pitch = row_bytes + kPadBytes;
    for (int i = threadIdx.x; i < rows * row_bytes / 16; i += blockDim.x)
      *(uint4*)(tile + i * 16 / row_bytes * pitch + i * 16 % row_bytes) = data[i];
    return pitch;
  }
};

// Four warps make 2 x 2 fragments of D = C + A B. `Stored` differs from `In` only for tf32.
template <int M, int N, int K, class In, class Stored, class Sum, class LayoutA, class LayoutB>
__global__ void product(Operand a, Operand b, const Sum* c, Sum* d, layout_t layout) {
  alignas(128) __shared__ char a_tile[8192], b_tile[8192];
  const int lda = a.stage(a_tile) / sizeof(Stored), ldb = b.stage(b_tile) / sizeof(Stored);
  __syncthreads();
  const int row = threadIdx.x / 64 * M, column = threadIdx.x / 32 % 2 * N;
  fragment<matrix_a, M, N, K, In, LayoutA> fa;
  fragment<matrix_b, M, N, K, In, LayoutB> fb;
  fragment<accumulator, M, N, K, Sum> sum;
  if (layout == mem_row_major)
    load_matrix_sync(sum, c + row * 2 * N + column, 2 * N, layout);
  else
    load_matrix_sync(sum, c + column * 2 * M + row, 2 * M, layout);
  for (int k = 0; k < kSteps * K; k += K) {
    const int at_a = std::is_same_v<LayoutA, row_major> ? row * lda + k : k * lda + row;
    const int at_b = std::is_same_v<LayoutB, row_major> ? k * ldb + column : column * ldb + k;
    load_matrix_sync(fa, (const Stored*)a_tile + at_a, lda);
    load_matrix_sync(fb, (const Stored*)b_tile + at_b, ldb);
    if constexpr (std::is_same_v<In, precision::tf32>) {
      for (float& x : fa.x) x = __float_to_tf32(x);
      for (float& x : fb.x) x = __float_to_tf32(x);
    }
    if constexpr (std::is_same_v<In, signed char>)
      mma_sync(sum, fa, fb, sum, true);
    else
      mma_sync(sum, fa, fb, sum);
  }
  // D goes out in the layout that C did not come in.
  if (layout == mem_row_major)
    store_matrix_sync(d + column * 2 * M + row, sum, 2 * M, mem_col_major);
  else
    store_matrix_sync(d + row * 2 * N + column, sum, 2 * N, mem_row_major);
}

Operand operand(const Matrix& logical, bool transposed) {
  const Matrix m = transposed ? logical.transposed() : logical;
  return {(uint4*)upload(m.bytes), m.rows, m.row_bytes()};
}

template <int M, int N, int K, class In, class Sum, class LayoutA, class LayoutB, class Stored = In>
void run(const char* name, Type in, Type out, layout_t layout, double tolerance) {
  const Matrix a = random_matrix(in, 2 * M, kSteps * K), b = random_matrix(in, 2 * N, kSteps * K);
  const Matrix c = random_matrix(out, 2 * M, 2 * N);
  const bool c_by_rows = layout == mem_row_major;
  Sum* d = (Sum*)zeros<uint8_t>(c.bytes.size());
  product<M, N, K, In, Stored, Sum, LayoutA, LayoutB>
      <<<1, 128>>>(operand(a, std::is_same_v<LayoutA, col_major>),
                   operand(b, std::is_same_v<LayoutB, row_major>),
                   (const Sum*)operand(c, !c_by_rows).data, d, layout);
  printf("m%dn%dk%d ", M, N, K);
  check_product(c_by_rows ? report_matrix(name, d, out, 2 * N, 2 * M).transposed()
                          : report_matrix(name, d, out, 2 * M, 2 * N),
                a, b, c, tolerance);
}

int main() {
  using Row = row_major;
  using Column = col_major;
  using Bf16 = __nv_bfloat16;
  using Tf32 = precision::tf32;
  run<32, 8, 16, Bf16, float, Row, Row>("bf16", kBf16, kF32, mem_row_major, 1e-5);
  run<8, 32, 16, Bf16, float, Column, Column>("bf16", kBf16, kF32, mem_col_major, 1e-5);
  run<32, 8, 16, half, half, Column, Row>("f16 to f16", kF16, kF16, mem_col_major, 5e-3);
  run<8, 32, 16, half, float, Row, Column>("f16", kF16, kF32, mem_row_major, 1e-5);
  run<16, 16, 8, Tf32, float, Column, Row, float>("tf32", kF32, kF32, mem_col_major, 2e-3);
  run<16, 16, 8, Tf32, float, Row, Row, float>("tf32", kF32, kF32, mem_row_major, 2e-3);
  run<8, 8, 4, double, double, Column, Row>("f64", kF64, kF64, mem_row_major, 1e-14);
  run<8, 8, 4, double, double, Row, Column>("f64", kF64, kF64, mem_col_major, 1e-14);
  run<32, 8, 16, signed char, int, Column, Column>("s8, saturated", kS8, kS32, mem_row_major, 0);
  run<8, 32, 16, unsigned char, int, Row, Row>("u8", kU8, kS32, mem_col_major, 0);
  run<16, 16, 16, unsigned char, int, Column, Row>("u8", kU8, kS32, mem_row_major, 0);
}
