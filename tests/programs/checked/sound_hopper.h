// Correct Hopper kernels that have no defective twin.
#pragma once
#include "hopper_tools.h"

// A fifth warp feeds the four others. Each of those gives a stage back through one lane.
__global__ void bulk_pipeline(const int* in, int* out, int rounds) {
  alignas(128) __shared__ int tiles[2][kThreads];
  __shared__ uint64_t full[2], empty[2];
  for (int stage = 0; stage < 2; stage++) {
    set_up_mbarrier(&full[stage], 1);
    set_up_mbarrier(&empty[stage], kThreads / 32);
  }
  const int t = threadIdx.x;
  for (int round = 0; round < rounds; round++) {
    const int stage = round % 2, parity = round / 2 % 2;
    if (t == kThreads) {
      MBARRIER_WAIT(&empty[stage], parity ^ 1);
      MBARRIER_EXPECT(&full[stage], kTileBytes);
      BULK_LOAD(tiles[stage], &in[round * kThreads], &full[stage]);
    } else if (t < kThreads) {
      MBARRIER_WAIT(&full[stage], parity);
      out[round * kThreads + t] = tiles[stage][t ^ 32] + 1;
      __syncwarp();
      if (t % 32 == 0) MBARRIER_ARRIVE(&empty[stage]);
    }
  }
}
CASE(sound_bulk_pipeline) {
  const Buffer<> in(7 * kThreads, ramp), out(7 * kThreads);
  bulk_pipeline<<<1, kThreads + 32>>>(in, out, 7);
  out.expect([](int i) { return (i ^ 32) + 1; });
}

// The copies themselves arrive on the mbarrier, as they end.
__global__ void copies_arrive(const int* in, int* out) {
  __shared__ int tile[kThreads];
  __shared__ uint64_t full;
  const int t = threadIdx.x;
  set_up_mbarrier(&full, kThreads);
  COPY_ASYNC(&tile[t], &in[t]);
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(shared_address(&full))
               : "memory");
  MBARRIER_WAIT(&full, 0);
  out[t] = tile[kThreads - 1 - t] + 1;
}
CASE(sound_copies_arrive) {
  const Buffer<> in(kThreads, ramp), out(kThreads);
  copies_arrive<<<1, kThreads>>>(in, out);
  out.expect([](int i) { return reversed(i) + 1; });
}

// A copy of no bytes reads nothing, wherever it points, and writes zeros.
__global__ void zero_filled_copy(const int* in, int* out, int count) {
  __shared__ int tile[kThreads];
  const int t = threadIdx.x;
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(shared_address(&tile[t])),
               "l"(&in[t]), "r"(t < count ? 4 : 0)
               : "memory");
  asm volatile("cp.async.wait_all;" ::: "memory");
  out[t] = tile[t] + 1;
}
CASE(sound_zero_filled_copy) {
  const Buffer<> in(100, ramp), out(kThreads);
  zero_filled_copy<<<1, kThreads>>>(in, out, 100);
  out.expect([](int i) { return i < 100 ? i + 1 : 1; });
}

// Products of one shape may add to the same registers with no wait between them.
__global__ void wgmma_chain(float* out) {
  __shared__ Operands tiles;
  tiles.fill_with_ones();
  float sums[4] = {};
  WGMMA(sums, tiles.a, tiles.b);
  WGMMA(sums, tiles.a, tiles.b);
  AWAIT_WGMMA(sums);
  out[threadIdx.x] = sums[0] + sums[1] + sums[2] + sums[3];
}
CASE(sound_wgmma_chain) {
  const Buffer<float> out(kThreads);
  wgmma_chain<<<1, kThreads>>>(out);
  out.expect(all(4 * 32));
}

// Both blocks add to both histograms.
__global__ void cluster_histogram(int* out) {
  __shared__ int bins[16];
  const int t = threadIdx.x;
  if (t < 16) bins[t] = 0;
  cg::this_cluster().sync();
  atomicAdd(&bins[t % 16], 1);
  atomicAdd(in_partner(&bins[t % 16]), 2);
  cg::this_cluster().sync();
  if (t < 16) out[blockIdx.x * 16 + t] = bins[t];
}
CASE(sound_cluster_histogram) {
  const Buffer<> out(kBlocks * 16);
  launch_pairs(cluster_histogram, out);
  out.expect(all(3 * kThreads / 16));
}

// Only the partner writes the tile. No block needs to wait before its exit, as its last remote
// access comes before the barrier, which is split round some other work.
__global__ void remote_write(int* out) {
  __shared__ int tile[kThreads];
  const int t = threadIdx.x, i = global_index();
  cg::this_cluster().sync();
  *in_partner(&tile[t]) = i;
  asm volatile("barrier.cluster.arrive;" ::: "memory");
  out[i] = 1;
  asm volatile("barrier.cluster.wait;" ::: "memory");
  out[i] += tile[t];
}
CASE(sound_remote_write) {
  const Buffer<> out(kCount);
  launch_pairs(remote_write, out);
  out.expect([](int i) { return (i ^ kThreads) + 1; });
}
