// Races with asynchronous copies, with wgmma and within clusters. Work that is read too early is
// still awaited later, so that no block exits with it under way.
#pragma once
#include "hopper_tools.h"

template <bool kSound>
__global__ void copy_before_wait(const int* in, int* out) {
  __shared__ int tile[kThreads];
  const int t = threadIdx.x;
  COPY_ASYNC(&tile[t], &in[t]);  // finds copy_before_wait race
  COMMIT_COPIES();
  if (kSound) AWAIT_COPIES(0);
  out[t] = tile[t];  // finds copy_before_wait race
  AWAIT_COPIES(0);
}
TWINS(copy_before_wait) {
  const Buffer<> in(kThreads, ramp), out(kThreads);
  copy_before_wait<kSound><<<1, kThreads>>>(in, out);
  if (kSound) out.expect(ramp);
}

// A thread waits only for its own copies.
template <bool kSound>
__global__ void copy_without_barrier(const int* in, int* out) {
  __shared__ int tile[kThreads];
  const int t = threadIdx.x;
  COPY_ASYNC(&tile[t], &in[t]);  // finds copy_without_barrier race
  COMMIT_COPIES();
  AWAIT_COPIES(0);
  if (kSound) __syncthreads();
  out[t] = tile[kThreads - 1 - t];  // finds copy_without_barrier race
}
TWINS(copy_without_barrier) {
  const Buffer<> in(kThreads, ramp), out(kThreads);
  copy_without_barrier<kSound><<<1, kThreads>>>(in, out);
  if (kSound) out.expect(reversed);
}

// Double buffering. Unless the last round commits an empty group, the one group that its wait
// leaves pending is the one that it reads.
template <bool kSound>
__global__ void last_stage_pending(const int* in, int* out, int rounds) {
  __shared__ int tiles[2][kThreads];
  const int t = threadIdx.x;
  COPY_ASYNC(&tiles[0][t], &in[t]);
  COMMIT_COPIES();
  for (int round = 0; round < rounds; round++) {
    const int next = round + 1;
    if (next < rounds) {
      COPY_ASYNC(&tiles[next % 2][t], &in[next * kThreads + t]);  // finds last_stage_pending race
    }
    if (kSound || next < rounds) COMMIT_COPIES();
    AWAIT_COPIES(1);
    __syncthreads();
    out[round * kThreads + t] = tiles[round % 2][t ^ 32];  // finds last_stage_pending race
    __syncthreads();
  }
  AWAIT_COPIES(0);
}
TWINS(last_stage_pending) {
  const Buffer<> in(5 * kThreads, ramp), out(5 * kThreads);
  last_stage_pending<kSound><<<1, kThreads>>>(in, out, 5);
  if (kSound) out.expect([](int i) { return i ^ 32; });
}

// A block's barrier says that the copy has started, not that it has ended.
template <bool kSound>
__global__ void bulk_load_before_wait(const int* in, int* out) {
  alignas(128) __shared__ int tile[kThreads];
  __shared__ uint64_t full;
  const int t = threadIdx.x;
  set_up_mbarrier(&full, 1);
  if (t == 0) {
    MBARRIER_EXPECT(&full, kTileBytes);
    BULK_LOAD(tile, in, &full);  // finds bulk_load_before_wait race
  }
  if (kSound && t == 0) MBARRIER_WAIT(&full, 0);
  __syncthreads();
  out[t] = tile[t];  // finds bulk_load_before_wait race
  if (t == 0) MBARRIER_WAIT(&full, 0);
}
TWINS(bulk_load_before_wait) {
  const Buffer<> in(kThreads, ramp), out(kThreads);
  bulk_load_before_wait<kSound><<<1, kThreads>>>(in, out);
  if (kSound) out.expect(ramp);
}

// A wait for parity 1 on a new barrier returns at once. The box hangs over the end of the tensor,
// which is sound, and gives zeros.
template <bool kSound>
__global__ void tensor_wrong_parity(const CUtensorMap* map, int* out) {
  alignas(128) __shared__ int tile[kThreads];
  __shared__ uint64_t full;
  const int t = threadIdx.x;
  set_up_mbarrier(&full, 1);
  if (t == 0) TENSOR_LOAD(tile, map, &full);  // finds tensor_wrong_parity race
  if (!kSound) MBARRIER_WAIT(&full, 1);
  // Only now may the phase end: after that, a wait for parity 1 would never return.
  __syncthreads();
  if (t == 0) MBARRIER_EXPECT(&full, kTileBytes);
  if (kSound) MBARRIER_WAIT(&full, 0);
  out[t] = tile[t];  // finds tensor_wrong_parity race
  MBARRIER_WAIT(&full, 0);
}
TWINS(tensor_wrong_parity) {
  const Buffer<> in(3 * 32, ramp), out(kThreads);
  const Buffer<CUtensorMap> map(1, [&](int) { return tensor_map(in, 3); });
  tensor_wrong_parity<kSound><<<1, kThreads>>>(map, out);
  if (kSound) out.expect([](int i) { return i < 3 * 32 ? i : 0; });
}

template <bool kSound>
__global__ void bulk_store_overwritten(int* out, int rounds) {
  alignas(128) __shared__ int tile[kThreads];
  const int t = threadIdx.x;
  for (int round = 0; round < rounds; round++) {
    tile[t] = round * kThreads + t;  // finds bulk_store_overwritten race
    proxy_fence();
    __syncthreads();
    if (t == 0) BULK_STORE(&out[round * kThreads], tile);  // finds bulk_store_overwritten race
    if (kSound && t == 0) AWAIT_BULK_READS();
    __syncthreads();
  }
  if (t == 0) AWAIT_BULK_STORES();
}
TWINS(bulk_store_overwritten) {
  const Buffer<> out(3 * kThreads);
  bulk_store_overwritten<kSound><<<1, kThreads>>>(out, 3);
  if (kSound) out.expect(ramp);
}

// The other warps may wait on the barrier before it is one. They do not arrive, because an arrival
// that the initialisation wiped out would hang the block.
template <bool kSound>
__global__ void mbarrier_init_unordered(int* out) {
  __shared__ uint64_t ready;
  const int t = threadIdx.x;
  if (t == 0) MBARRIER_INIT(&ready, 1);  // finds mbarrier_init_unordered race
  __syncwarp();
  if (kSound) __syncthreads();
  if (t == 0) MBARRIER_ARRIVE(&ready);
  MBARRIER_WAIT(&ready, 0);  // finds mbarrier_init_unordered race
  out[t] = t;
}
TWINS(mbarrier_init_unordered) {
  const Buffer<> out(kThreads);
  mbarrier_init_unordered<kSound><<<1, kThreads>>>(out);
  if (kSound) out.expect(ramp);
}

// The consumers must give a stage back after they read it, not before.
template <bool kSound>
__global__ void stage_released_early(const int* in, int* out, int rounds) {
  __shared__ int tiles[2][64];
  __shared__ uint64_t full[2], empty[2];
  for (int stage = 0; stage < 2; stage++) {
    set_up_mbarrier(&full[stage], 64);
    set_up_mbarrier(&empty[stage], 64);
  }
  const int t = threadIdx.x % 64;
  for (int round = 0; round < rounds; round++) {
    const int stage = round % 2, parity = round / 2 % 2;
    if (threadIdx.x < 64) {
      MBARRIER_WAIT(&empty[stage], parity ^ 1);
      tiles[stage][t] = in[round * 64 + t];  // finds stage_released_early race
      MBARRIER_ARRIVE(&full[stage]);
    } else {
      MBARRIER_WAIT(&full[stage], parity);
      if (!kSound) MBARRIER_ARRIVE(&empty[stage]);
      out[round * 64 + t] = tiles[stage][63 - t];  // finds stage_released_early race
      if (kSound) MBARRIER_ARRIVE(&empty[stage]);
    }
  }
}
TWINS(stage_released_early) {
  const Buffer<> in(7 * 64, ramp), out(7 * 64);
  stage_released_early<kSound><<<1, kThreads>>>(in, out, 7);
  if (kSound) out.expect([](int i) { return i ^ 63; });
}

template <bool kSound>
__global__ void wgmma_sum_before_wait(float* out) {
  __shared__ Operands tiles;
  tiles.fill_with_ones();
  float sums[4] = {};
  WGMMA(sums, tiles.a, tiles.b);  // finds wgmma_sum_before_wait race
  if (kSound) AWAIT_WGMMA(sums);
  out[threadIdx.x] = sums[0] + sums[3];  // finds wgmma_sum_before_wait race
  AWAIT_WGMMA(sums);
}
TWINS(wgmma_sum_before_wait) {
  const Buffer<float> out(kThreads);
  wgmma_sum_before_wait<kSound><<<1, kThreads>>>(out);
  if (kSound) out.expect(all(32));
}

template <bool kSound>
__global__ void wgmma_tile_overwritten(float* out) {
  __shared__ Operands tiles;
  tiles.fill_with_ones();
  float sums[4] = {};
  WGMMA(sums, tiles.a, tiles.b);  // finds wgmma_tile_overwritten race
  if (kSound) AWAIT_WGMMA(sums);
  __syncthreads();
  tiles.a[threadIdx.x] = 0;  // finds wgmma_tile_overwritten race
  AWAIT_WGMMA(sums);
  out[threadIdx.x] = sums[0];
}
TWINS(wgmma_tile_overwritten) {
  const Buffer<float> out(kThreads);
  wgmma_tile_overwritten<kSound><<<1, kThreads>>>(out);
  if (kSound) out.expect(all(16));
}

template <bool kSound>
__global__ void remote_read_too_early(int* out) {
  __shared__ int tile[kThreads];
  const int t = threadIdx.x;
  const int* remote = in_partner(&tile[0]);
  cg::this_cluster().sync();  // The partner has started.
  tile[t] = global_index();   // finds remote_read_too_early race
  __syncthreads();
  if (kSound) cg::this_cluster().sync();
  out[global_index()] = remote[t];  // finds remote_read_too_early race
  cg::this_cluster().sync();
}
TWINS(remote_read_too_early) {
  const Buffer<> out(kCount);
  launch_pairs(remote_read_too_early<kSound>, out);
  if (kSound) out.expect([](int i) { return i ^ kThreads; });
}

// The other side of this race is the partner's exit, which has no line.
__global__ void remote_read_after_exit(int* out) {
  __shared__ int tile[kThreads];
  const int t = threadIdx.x;
  const int* remote = in_partner(&tile[0]);
  tile[t] = global_index();
  cg::this_cluster().sync();
  out[global_index()] = remote[t];  // finds remote_read_after_exit race
}
CASE(remote_read_after_exit) {
  const Buffer<> out(kCount);
  launch_pairs(remote_read_after_exit, out);
}

// A block must stay until its partner has all of a copy from it.
template <bool kSound>
__global__ void exit_during_copy(int* out) {
  alignas(16) __shared__ int sent[kThreads], received[kThreads];
  __shared__ uint64_t full;
  const cg::cluster_group cluster = cg::this_cluster();
  sent[threadIdx.x] = global_index() ^ kThreads;
  proxy_fence();
  set_up_mbarrier(&full, 1);
  cluster.sync();
  if (threadIdx.x == 0) {
    MBARRIER_EXPECT(&full, kTileBytes);
    COPY_TO_PARTNER(received, sent, &full);  // finds exit_during_copy race
  }
  MBARRIER_WAIT(&full, 0);
  out[global_index()] = received[threadIdx.x];
  if (kSound) cluster.sync();
}
TWINS(exit_during_copy) {
  const Buffer<> out(kCount);
  launch_pairs(exit_during_copy<kSound>, out);
  if (kSound) out.expect(ramp);
}

template <bool kSound>
__global__ void matrix_before_syncwarp(int* out) {
  alignas(16) __shared__ int matrix[32];
  matrix[threadIdx.x] = threadIdx.x;  // finds matrix_before_syncwarp race
  if (kSound) __syncwarp();
  int word;
  LOAD_MATRIX(word, &matrix[threadIdx.x % 8 * 4]);  // finds matrix_before_syncwarp race
  out[threadIdx.x] = word;
}
TWINS(matrix_before_syncwarp) {
  const Buffer<> out(32);
  matrix_before_syncwarp<kSound><<<1, 32>>>(out);
  if (kSound) out.expect(ramp);
}
