// One thread writes a variable and the others read it after some kind of barrier or fence. Each
// variable is a scalar whose address is never taken, which tempts a compiler to load it early.
#include <cooperative_groups.h>

#include <cstdio>

namespace cg = cooperative_groups;

constexpr int kThreads = 64;
constexpr int kRounds = 5;

__device__ int threads_right;

__device__ __noinline__ void barrier_in_a_call() { __syncthreads(); }

// `writer` is whether this thread writes in round r. With `kSeed`, the rounds sum to 110.
constexpr int kSeed = 20;
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are specifiers and statements.
#define RELAY(name, variable, writer, barrier)    \
  __global__ void name(int seed, int rounds) {    \
    variable int baton_##name;                    \
    int sum = 0;                                  \
    for (int r = 0; r < rounds; ++r) {            \
      if (writer) baton_##name = seed + r;        \
      barrier;                                    \
      sum += baton_##name;                        \
      barrier;                                    \
    }                                             \
    if (sum == 110) atomicAdd(&threads_right, 1); \
  }
#define SHARED_RELAY(name, barrier) RELAY(name, __shared__, threadIdx.x == 7 * r, barrier)

SHARED_RELAY(plain, __syncthreads())
SHARED_RELAY(counting, __syncthreads_count(r))
SHARED_RELAY(all_of, __syncthreads_and(r))
SHARED_RELAY(any_of, __syncthreads_or(r))
SHARED_RELAY(numbered, __barrier_sync(1))
SHARED_RELAY(called, barrier_in_a_call())
SHARED_RELAY(own_asm, asm volatile("bar.sync 0;" : : : "memory"))
SHARED_RELAY(bare_asm, asm volatile("bar.sync 0;"))
SHARED_RELAY(block_group, cg::this_thread_block().sync())
SHARED_RELAY(warp, __syncwarp())
SHARED_RELAY(tile_group, cg::tiled_partition<32>(cg::this_thread_block()).sync())
RELAY(device_static, static __device__, threadIdx.x == 7 * r, __syncthreads())

// The second warp waits for a flag, with nothing but the fence to make it read again.
#define MESSAGE(name, fence)                                           \
  __global__ void name(int seed, int /*rounds*/) {                     \
    __shared__ int letter, flag;                                       \
    if (threadIdx.x == 0) letter = flag = 0;                           \
    __syncthreads();                                                   \
    if (threadIdx.x == 0) {                                            \
      for (long long start = clock64(); clock64() - start < 2000;) {   \
      }                                                                \
      letter = seed;                                                   \
      fence;                                                           \
      flag = 1;                                                        \
    } else if (threadIdx.x >= 32) {                                    \
      for (int tries = 0; flag == 0 && tries < 100000; ++tries) fence; \
      fence;                                                           \
      if (flag == 1 && letter == seed) atomicAdd(&threads_right, 1);   \
    }                                                                  \
  }
// NOLINTEND(bugprone-macro-parentheses)
MESSAGE(block_fence, __threadfence_block())
MESSAGE(device_fence, __threadfence())
MESSAGE(system_fence, __threadfence_system())

// The same test on both sides invites a copy of the barrier in each branch.
__global__ void between_twin_branches(int seed, int rounds) {
  __shared__ int first, second;
  const bool low = threadIdx.x < rounds;
  if (low) first = seed;
  __syncthreads();
  if (low) second = first + 1;
  __syncthreads();
  if (first == kSeed && second == kSeed + 1) atomicAdd(&threads_right, 1);
}

static void show(const char* name, void (*kernel)(int, int), int threads) {
  int right = 0;
  cudaMemcpyToSymbol(threads_right, &right, sizeof right);
  kernel<<<1, threads>>>(kSeed, kRounds);
  const cudaError_t error = cudaMemcpyFromSymbol(&right, threads_right, sizeof right);
  printf("%s: %d threads right, error %d\n", name, right, error);
}
#define SHOW(kernel, threads) show(#kernel, kernel, threads)

int main() {
  SHOW(plain, kThreads);
  SHOW(counting, kThreads);
  SHOW(all_of, kThreads);
  SHOW(any_of, kThreads);
  SHOW(numbered, kThreads);
  SHOW(called, kThreads);
  SHOW(own_asm, kThreads);
  SHOW(bare_asm, kThreads);
  SHOW(block_group, kThreads);
  SHOW(warp, 32);
  SHOW(tile_group, 32);
  SHOW(device_static, kThreads);
  SHOW(block_fence, kThreads);
  SHOW(device_fence, kThreads);
  SHOW(system_fence, kThreads);
  SHOW(between_twin_branches, kThreads);
}
