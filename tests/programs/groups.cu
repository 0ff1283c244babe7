// Grid-wide barriers, reductions and scans of groups, packed integers and complex numbers, on
// seeded random inputs.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>

#include <cstdio>

namespace cg = cooperative_groups;

constexpr int kBlocks = 12;
constexpr int kThreads = 64;
constexpr int kAll = kBlocks * kThreads;

__managed__ unsigned ring[kAll];
__managed__ unsigned hashes[128];

__host__ __device__ unsigned scrambled(unsigned x) {
  x = (x ^ x >> 15) * 0x2c1b3c6dU + 1;
  x = (x ^ x >> 12) * 0x297a2d39U;
  return x ^ x >> 15;
}

/// Adds a thread's result to a hash that depends on who gave it, but not on when.
__device__ void record(int index, unsigned value) {
  atomicAdd(&hashes[index], scrambled(value + scrambled(cg::this_grid().thread_rank())));
}

// NVIDIA's thread_group forgets that it is a grid, and then does not wait.
#ifdef __NVCC__
__device__ void sync_any(const cg::grid_group& group) { group.sync(); }
#else
__device__ void sync_any(const cg::thread_group& group) { group.sync(); }
#endif

/// Passes values between blocks, through every way of writing the barrier.
__global__ void rotate(int rounds) {
  const cg::grid_group grid = cg::this_grid();
  const unsigned rank = grid.thread_rank();
  for (int round = 0; round < rounds && grid.is_valid(); ++round) {
    const unsigned theirs = ring[(rank + 101) % grid.size()];
    round % 2 == 0 ? grid.sync() : cg::sync(grid);
    ring[rank] = scrambled(theirs + round);
    round % 2 == 0 ? sync_any(grid) : grid.barrier_wait(grid.barrier_arrive());
  }
  record(0, ring[rank]);
  record(1, grid.is_valid() + 2 * grid.block_rank() + 100 * grid.num_blocks());
}

__global__ void collectives() {
  const unsigned value = scrambled(threadIdx.x);
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const auto eight = cg::tiled_partition<8>(warp);
  record(0, cg::reduce(warp, value, cg::plus<unsigned>()));
  record(1, cg::reduce(eight, int(value), cg::less<int>()));
  record(2, cg::reduce(eight, value, cg::bit_xor<unsigned>()));
  record(3, __float_as_uint(cg::reduce(warp, float(value % 999), cg::greater<float>())));
  record(4, cg::inclusive_scan(warp, value));
  record(5, cg::exclusive_scan(eight, value, cg::bit_or<unsigned>()));
  const cg::coalesced_group some = cg::binary_partition(warp, value % 3 == 0);
  record(6, cg::reduce(some, value, cg::plus<unsigned>()));
  record(7, cg::exclusive_scan(some, value));
#if __CUDA_ARCH__ >= 800
  record(8, __reduce_min_sync(~0U, int(value)) + __reduce_add_sync(~0U, value));
#else
  record(8, cg::reduce(warp, int(value), cg::less<int>()) +
                cg::reduce(warp, value, cg::plus<unsigned>()));
#endif
}

#define BOTH_WIDTHS(name, ...) record(next++, name##2(__VA_ARGS__) + 3 * name##4(__VA_ARGS__));
#define BOTH_SIGNS(name) BOTH_WIDTHS(name##s, a, b) BOTH_WIDTHS(name##u, a, b)
#define BOTH_ANSWERS(FORMS, name) FORMS(__vcmp##name) FORMS(__vset##name)
#define PAIR(name) BOTH_WIDTHS(name, a, b)

__global__ void packed() {
  // Masks make equal parts and the extreme ones common.
  const unsigned mask = threadIdx.x % 2 == 0 ? ~0U : 0x80018100U;
  const unsigned a = scrambled(threadIdx.x) & mask;
  const unsigned b = scrambled(~threadIdx.x) & mask;
  int next = 0;
  // clang-format off
  PAIR(__vadd) PAIR(__vsub) PAIR(__vaddss) PAIR(__vsubss) PAIR(__vaddus) PAIR(__vsubus)
  PAIR(__vhaddu) BOTH_ANSWERS(PAIR, eq) BOTH_ANSWERS(PAIR, ne)
  BOTH_SIGNS(__vavg) BOTH_SIGNS(__vabsdiff) BOTH_SIGNS(__vmax) BOTH_SIGNS(__vmin) BOTH_SIGNS(__vsad)
  BOTH_ANSWERS(BOTH_SIGNS, lt) BOTH_ANSWERS(BOTH_SIGNS, le)
  BOTH_ANSWERS(BOTH_SIGNS, gt) BOTH_ANSWERS(BOTH_SIGNS, ge)
  BOTH_WIDTHS(__vneg, a) BOTH_WIDTHS(__vnegss, a) BOTH_WIDTHS(__vabs, a) BOTH_WIDTHS(__vabsss, a)
  // clang-format on
}

__global__ void complex_numbers(cuFloatComplex a, cuDoubleComplex b) {
  const cuFloatComplex single = cuCdivf(cuCfmaf(a, a, cuConjf(a)), cuComplexDoubleToFloat(b));
  const cuDoubleComplex wide = cuCsub(cuCmul(b, b), cuCdiv(b, cuComplexFloatToDouble(a)));
  printf("complex: %.4f %.4f %.4f %.4f %.4f\n", cuCrealf(single), cuCimagf(single), cuCreal(wide),
         cuCimag(wide), cuCabsf(a));
}

static void show(const char* name, cudaError_t launched, int count) {
  printf("%s: errors %d %d,", name, launched, cudaDeviceSynchronize());
  for (int i = 0; i < count; ++i) {
    printf(i % 8 == 0 ? "\n  %08x" : " %08x", hashes[i]);
    hashes[i] = 0;
  }
  printf("\n");
}

int main() {
  for (int i = 0; i < kAll; ++i) ring[i] = i;
  int rounds = 4;
  void* arguments[] = {&rounds};
  show("row", cudaLaunchCooperativeKernel(rotate, kBlocks, kThreads, arguments), 2);
  show("box", cudaLaunchCooperativeKernel((void*)rotate, dim3(2, 3, 2), dim3(5, 3, 3), arguments),
       2);

  cudaLaunchAttribute cooperative = {};
  cooperative.id = cudaLaunchAttributeCooperative;
  cooperative.val.cooperative = 1;
  const cudaLaunchConfig_t alone = {1, kThreads, 0, nullptr, &cooperative, 1};
  show("one block", cudaLaunchKernelEx(&alone, rotate, short{3}), 2);

  show("too large", cudaLaunchCooperativeKernel(rotate, 60000, kThreads, arguments), 0);
  cudaGetLastError();

  collectives<<<1, kThreads>>>();
  show("collectives", cudaGetLastError(), 9);
  packed<<<1, 256>>>();
  show("packed", cudaGetLastError(), 41);
  complex_numbers<<<1, 1>>>(make_cuComplex(3, -4), make_cuDoubleComplex(0.5, 2));
  return cudaDeviceSynchronize();
}
