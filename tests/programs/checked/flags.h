// Data handed between blocks by flags, counters and locks. A block waits only for one with a lower
// index, or for a lock's holder, so no order of blocks that a chip would choose can hang.
#pragma once
#include "cases.h"

template <bool kSound>
__global__ void flag_without_fence(int* data, int* flag, int* out) {
  if (blockIdx.x == 0) {
    *data = 42;  // finds flag_without_fence race
    if (kSound) __threadfence();
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) continue;
    __threadfence();
    *out = *data;  // finds flag_without_fence race
  }
}
TWINS(flag_without_fence) {
  const Buffer<> data(1, zero), flag(1, zero), out(1);
  flag_without_fence<kSound><<<2, 1>>>(data, flag, out);
  if (kSound) out.expect(all(42));
}

// A block's fence is enough between two warps, but not between two blocks.
__global__ void flag_with_block_fence(int* data, int* flag, int* out) {
  const int last = gridDim.x * blockDim.x - 1;
  if (global_index() == 0) {
    *data = 42;  // finds flag_with_block_fence race
    __threadfence_block();
    atomicExch(flag, 1);
  } else if (global_index() == last) {
    while (atomicAdd(flag, 0) == 0) continue;
    __threadfence_block();
    *out = *data;  // finds flag_with_block_fence race
  }
}
TWINS(flag_with_block_fence) {
  const Buffer<> data(1, zero), flag(1, zero), out(1);
  flag_with_block_fence<<<kSound ? 1 : 2, 64>>>(data, flag, out);
  if (kSound) out.expect(all(42));
}

__global__ void flag_raised_early(int* data, int* flag, int* out) {
  if (blockIdx.x == 0) {
    __threadfence();
    atomicExch(flag, 1);
    *data = 42;  // finds flag_raised_early race
  } else {
    while (atomicAdd(flag, 0) == 0) continue;
    __threadfence();
    *out = *data;  // finds flag_raised_early race
  }
}
CASE(flag_raised_early) {
  const Buffer<> data(1, zero), flag(1, zero), out(1);
  flag_raised_early<<<2, 1>>>(data, flag, out);
}

#define STORE_FLAG(order, flag) \
  asm volatile("st." order ".gpu.b32 [%0], %1;" ::"l"(flag), "r"(1) : "memory")
// NOLINTBEGIN(bugprone-infinite-loop): the asm writes the condition.
#define AWAIT_FLAG(order, flag)  \
  for (int raised = 0; !raised;) \
  asm volatile("ld." order ".gpu.b32 %0, [%1];" : "=r"(raised) : "l"(flag) : "memory")
// NOLINTEND(bugprone-infinite-loop)

template <bool kSound>
__global__ void relaxed_flag(int* data, int* flag, int* out) {
  if (blockIdx.x == 0) {
    *data = 42;  // finds relaxed_flag race
    if (kSound) STORE_FLAG("release", flag);
    if (!kSound) STORE_FLAG("relaxed", flag);
  } else {
    AWAIT_FLAG("acquire", flag);
    *out = *data;  // finds relaxed_flag race
  }
}
TWINS(relaxed_flag) {
  const Buffer<> data(1, zero), flag(1, zero), out(1);
  relaxed_flag<kSound><<<2, 1>>>(data, flag, out);
  if (kSound) out.expect(all(42));
}

// One thread's release covers its block's writes only if a barrier comes first.
template <bool kSound>
__global__ void release_without_barrier(int* data, int* flag, int* out) {
  const int t = threadIdx.x;
  if (blockIdx.x == 0) {
    data[t] = t;  // finds release_without_barrier race
    if (kSound) __syncthreads();
    if (t == 0) STORE_FLAG("release", flag);
  } else {
    if (t == 0) AWAIT_FLAG("acquire", flag);
    __syncthreads();
    out[t] = data[kThreads - 1 - t];  // finds release_without_barrier race
  }
}
TWINS(release_without_barrier) {
  const Buffer<> data(kThreads, zero), flag(1, zero), out(kThreads);
  release_without_barrier<kSound><<<2, kThreads>>>(data, flag, out);
  if (kSound) out.expect(reversed);
}

template <bool kSound>
__global__ void lock_without_fences(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) continue;
  if (kSound) __threadfence();
  *total += blockIdx.x;  // finds lock_without_fences race
  if (kSound) __threadfence();
  atomicExch(lock, 0);
}
TWINS(lock_without_fences) {
  const Buffer<> lock(1, zero), total(1, zero);
  lock_without_fences<kSound><<<kBlocks, 1>>>(lock, total);
  if (kSound) total.expect(all(sum_below(kBlocks)));
}

// The block that draws the last ticket adds up. As in the programming guide, only the writers
// fence, and the partial sums are volatile.
__global__ void last_block(volatile int* partial, unsigned* tickets, int* total) {
  __shared__ bool is_last;
  const int t = threadIdx.x;
  if (t == 0) {
    partial[blockIdx.x] = blockIdx.x;
    __threadfence();
    is_last = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  if (t < gridDim.x) atomicAdd(total, partial[t]);
  if (t == 0) *tickets = 0;
}
CASE(sound_last_block) {
  const Buffer<> partial(kBlocks), total(1, zero);
  const Buffer<unsigned> tickets(1, zero);
  for (int i = 0; i < 2; i++) last_block<<<kBlocks, kThreads>>>(partial, tickets, total);
  total.expect(all(2 * sum_below(kBlocks)));
}

// Order is transitive: the last block reads what the first wrote, having met only its neighbour.
__global__ void volatile_chain(int* data, volatile int* done, int* sums) {
  const int block = blockIdx.x;
  while (block > 0 && !done[block - 1]) continue;
  __threadfence();
  int sum = data[block] = block;
  for (int i = 0; i < block; i++) sum += data[i];
  sums[block] = sum;
  __threadfence();
  done[block] = 1;
}
CASE(sound_volatile_chain) {
  const Buffer<> data(kBlocks), done(kBlocks, zero), sums(kBlocks);
  volatile_chain<<<kBlocks, 1>>>(data, done, sums);
  sums.expect([](int i) { return sum_below(i + 1); });
}

// The first read is plain, but only a guess that the compare-and-swap then tests.
__global__ void cas_loop(double* total) {
  auto* bits = reinterpret_cast<unsigned long long*>(total);
  unsigned long long seen = *bits, guess;
  do {
    guess = seen;
    seen = atomicCAS(bits, guess, __double_as_longlong(__longlong_as_double(guess) + 1));
  } while (seen != guess);
}
CASE(sound_cas_loop) {
  const Buffer<double> total(1, zero);
  cas_loop<<<2, 64>>>(total);
  total.expect(all(128));
}

// A swap that is wider than the stores is no stand-in for a narrow atomic.
template <bool kSound>
__global__ void swap_before_zeroed(int* out) {
  __shared__ __align__(8) int halves[2];
  auto* pair = reinterpret_cast<unsigned long long*>(halves);
  if (threadIdx.x < 2) halves[threadIdx.x] = 0;  // finds swap_before_zeroed race
  if (kSound) __syncthreads();
  if (threadIdx.x == 63) atomicCAS(pair, 0, 7);  // finds swap_before_zeroed race
  __syncthreads();
  if (threadIdx.x == 0) *out = halves[0];
}
TWINS(swap_before_zeroed) {
  const Buffer<> out(1);
  swap_before_zeroed<kSound><<<1, 64>>>(out);
  if (kSound) out.expect(all(7));
}
