// Misused barriers and masks. So that a chip does not hang, only whole warps miss a barrier, and
// lanes that miss a warp's call exit soon after it.
#pragma once
#include "cases.h"

// The warps that skip the first barrier wait at the second.
__global__ void barrier_in_branch(int* data, int count) {
  __shared__ int tile[kThreads];
  const int t = threadIdx.x;
  if (t < count) {
    tile[t] = data[t];
    __syncthreads();  // finds barrier_in_branch barrier
    data[t] = tile[count - 1 - t];
  }
  __syncthreads();
  data[t]++;
}
CASE(barrier_in_branch) {
  const Buffer<> data(kThreads, ramp);
  barrier_in_branch<<<1, kThreads>>>(data, 64);
}

// The branches differ on both sides of their barriers, so that the compiler cannot merge those.
__global__ void barrier_in_each_branch(const int* in, int* out, int* total) {
  __shared__ int tile[64];
  const int t = threadIdx.x;
  if (t < 64) {
    tile[t] = in[t];
    __syncthreads();  // finds barrier_in_each_branch barrier
    atomicAdd(total, 1);
  } else {
    atomicAdd(total, 2);
    __syncthreads();  // finds barrier_in_each_branch barrier
    out[t - 64] = tile[t - 64];
  }
}
CASE(barrier_in_each_branch) {
  const Buffer<> in(64, ramp), out(64), total(1, zero);
  barrier_in_each_branch<<<1, kThreads>>>(in, out, total);
}

// The count is no multiple of the block, so some warps go round once more than the others.
__global__ void barrier_in_uneven_loop(int* data, int* out, int count) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    data[i]++;
    __syncthreads();  // finds barrier_in_uneven_loop barrier
  }
  out[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] += data[threadIdx.x];
}
CASE(barrier_in_uneven_loop) {
  const Buffer<> data(kThreads + 64, ramp), out(kThreads);
  barrier_in_uneven_loop<<<1, kThreads>>>(data, out, kThreads + 64);
}

// The mask has lost half of its digits.
__global__ void caller_not_in_mask(int* data) {
  const int t = threadIdx.x;
  data[t] = __shfl_sync(0xffff, data[t], 0);  // finds caller_not_in_mask mask
}
CASE(caller_not_in_mask) {
  const Buffer<> data(32, ramp);
  caller_not_in_mask<<<1, 32>>>(data);
}

template <bool kSound>
__global__ void mask_names_absent_lanes(const int* in, int* out, int count) {
  const int t = threadIdx.x;
  const unsigned mask = kSound ? __ballot_sync(kAllLanes, t < count) : kAllLanes;
  unsigned odd = 0;
  if (t < count) odd = __ballot_sync(mask, in[t] % 2);  // finds mask_names_absent_lanes mask
  out[t] = __popc(odd);
}
TWINS(mask_names_absent_lanes) {
  const Buffer<> in(20, ramp), out(32);
  mask_names_absent_lanes<kSound><<<1, 32>>>(in, out, 20);
  if (kSound) out.expect([](int i) { return i < 20 ? 10 : 0; });
}

// A lane may read from outside the mask as long as it drops what it gets.
template <bool kSound>
__global__ void shuffle_from_outside(const int* in, int* out, int count) {
  const int t = threadIdx.x;
  const unsigned mask = __ballot_sync(kAllLanes, t < count);
  if (t >= count) return;
  int sum = in[t];
  for (int step = 16; step > 0; step /= 2) {
    const int other = __shfl_down_sync(mask, sum, step);  // finds shuffle_from_outside mask
    if (!kSound || t + step < count) sum += other;
  }
  if (t == 0) *out = sum;
}
TWINS(shuffle_from_outside) {
  const Buffer<> in(20, ramp), out(1);
  shuffle_from_outside<kSound><<<1, 32>>>(in, out, 20);
  if (kSound) out.expect(all(sum_below(20)));
}
