// needs: cc 9.0 - cp.async with zero fill and with an mbarrier, feeding movmatrix and stmatrix
// flags: -arch=sm_90a -cudart shared
#include "common.h"

constexpr int kRows = 45, kColumns = 51, kPitch = 64;
using Tile = uint16_t[32][40];

__device__ void load_matrices(unsigned (&r)[4], const void* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared::cta.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
               : "r"(shared_address(row))
               : "memory");
}

__device__ unsigned transposed(unsigned x) {
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(x));
  return x;
}

// Transposes a ragged matrix into a padded one. The copies' source size zeroes what lies outside.
__global__ void transpose(const uint16_t* in, uint16_t* out) {
  alignas(16) __shared__ Tile before, after;
  __shared__ uint64_t full;
  const int t = threadIdx.x, lane = t % 32, x = t % 4 * 8, y = t / 4;
  if (t == 0) barrier_init(&full, blockDim.x);
  __syncthreads();
  const int row = blockIdx.y * 32 + y, column = blockIdx.x * 32 + x;
  const int bytes = row < kRows ? 2 * max(0, min(8, kColumns - column)) : 0;
  asm volatile(
      "cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(shared_address(&before[y][x])),
      "l"(bytes ? in + row * kPitch + column : in), "r"(bytes)
      : "memory");
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(shared_address(&full))
               : "memory");
  barrier_wait(&full, 0);
  unsigned r[4];
  load_matrices(r, &before[lane][t / 32 * 8]);
  for (unsigned& matrix : r) matrix = transposed(matrix);
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared::cta.b16 [%0], {%1, %2, %3, %4};" ::"r"(
                   shared_address(&after[t / 32 * 8 + lane % 8][lane / 8 * 8])),
               "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3])
               : "memory");
  __syncthreads();
  *(uint4*)&out[(blockIdx.x * 32 + y) * kPitch + blockIdx.y * 32 + x] = *(uint4*)&after[y][x];
}

// Warp 1 gathers 16 rows of 16 by index, with zeros for a negative one. Warp 0 squares that matrix.
__global__ void square_gathered(const uint16_t* in, const int* indices, uint16_t* out) {
  alignas(16) __shared__ Tile tile;
  __shared__ uint64_t full;
  const int lane = threadIdx.x % 32;
  if (threadIdx.x == 0) barrier_init(&full, 32);
  __syncthreads();
  if (threadIdx.x >= 32) {
    uint64_t policy;
    asm("createpolicy.fractional.L2::evict_first.b64 %0, 0.5;" : "=l"(policy));
    for (int i = lane; i < 64; i += 32) {
      const int index = indices[i / 4];
      asm volatile(
          "{ .reg .pred skip; setp.lt.s32 skip, %2, 0;"
          " cp.async.ca.shared.global.L2::cache_hint [%0], [%1], 8, skip, %3; }" ::"r"(
              shared_address(&tile[i / 4][i % 4 * 4])),
          "l"(in + max(index, 0) * kPitch + i % 4 * 4), "r"(index), "l"(policy)
          : "memory");
    }
    // Without .noinc the copies hold the phase open, but do not count as the thread's arrival.
    asm volatile(
        "cp.async.mbarrier.arrive.shared.b64 [%0]; mbarrier.arrive.shared.b64 _, [%0];" ::"r"(
            shared_address(&full))
        : "memory");
  }
  barrier_wait(&full, 0);
  if (threadIdx.x >= 32) return;
  unsigned a[4];
  load_matrices(a, &tile[lane % 16][lane / 16 * 8]);
  for (int half = 0; half < 2; half++) {
    unsigned d[2] = {};
    asm volatile(
        "mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, "
        "{%0, %1};"
        : "+r"(d[0]), "+r"(d[1])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(transposed(a[2 * half])),
          "r"(transposed(a[2 * half + 1])));
    // A generic address, as the instruction names no state space.
    asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.b16 [%0], {%1, %2};" ::"l"(
                     &tile[16 + half * 8 + lane % 8][lane / 8 % 2 * 8]),
                 "r"(d[0]), "r"(d[1])
                 : "memory");
  }
  __syncwarp();
  ((uint4*)out)[lane] = *(uint4*)&tile[16 + lane / 2][lane % 2 * 8];
}

int main() {
  const Matrix m = random_matrix(kF16, kRows, kPitch);
  const uint16_t* in = (uint16_t*)upload(m.bytes);
  uint16_t* out = upload(vector<uint16_t>(kPitch * kPitch, 0xffff));
  transpose<<<dim3(2, 2), 128>>>(in, out);
  const auto got = report("transpose", out, kPitch * kPitch);
  check_each(got.size(), [&](int i) {
    const int row = i % kPitch, column = i / kPitch;
    return got[i] == (row < kRows && column < kColumns ? m.bits(row, column) : 0);
  });

  vector<int> indices(16);
  Matrix gathered{kF16, 16, 16};
  for (int i = 0; i < 16; i++) {
    indices[i] = i % 5 == 3 ? -1 : int(next_random() % kRows);
    for (int j = 0; j < 16 && indices[i] >= 0; j++) gathered.set(i, j, m.bits(indices[i], j));
  }
  square_gathered<<<1, 64>>>(in, upload(indices), out);
  check_product(report_matrix("square", out, kF16, 16, 16).transposed(), gathered,
                gathered.transposed(), Matrix{kF16, 16, 16}, 2e-3);
}
