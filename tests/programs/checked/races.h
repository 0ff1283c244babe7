// Races within one kernel. Where a racing read may meet unwritten memory, its value is only copied,
// so that the race is the only defect.
#pragma once
#include "cases.h"

__global__ void shared_read_after_write(const int* in, int* out) {
  __shared__ int tile[kThreads];
  const int t = threadIdx.x;
  tile[t] = in[t];                  // finds shared_read_after_write race
  out[t] = tile[kThreads - 1 - t];  // finds shared_read_after_write race
}
CASE(shared_read_after_write) {
  const Buffer<> in(kThreads, ramp), out(kThreads);
  shared_read_after_write<<<1, kThreads>>>(in, out);
}

// A tiled loop needs a second barrier, before the next tile replaces this one.
template <bool kSound>
__global__ void shared_write_after_read(const int* in, int* out, int tiles) {
  __shared__ int tile[kThreads];
  const int t = threadIdx.x;
  int sum = 0;
  for (int i = 0; i < tiles; i++) {
    tile[t] = in[i * kThreads + t];  // finds shared_write_after_read race
    __syncthreads();
    sum += tile[kThreads - 1 - t];  // finds shared_write_after_read race
    if (kSound) __syncthreads();
  }
  out[t] = sum;
}
TWINS(shared_write_after_read) {
  const Buffer<> in(2 * kThreads, ramp), out(kThreads);
  shared_write_after_read<kSound><<<1, kThreads>>>(in, out, 2);
  if (kSound) out.expect([](int i) { return 2 * reversed(i) + kThreads; });
}

// Each warp's leader should have had a slot of its own.
__global__ void shared_write_after_write(const int* in, int* out) {
  __shared__ int leader;
  const int t = threadIdx.x;
  if (t % 32 == 0) leader = in[t];  // finds shared_write_after_write race
  __syncthreads();
  out[t] = leader;
}
CASE(shared_write_after_write) {
  const Buffer<> in(kThreads, ramp), out(kThreads);
  shared_write_after_write<<<1, kThreads>>>(in, out);
}

__global__ void shared_histogram(const int* in, int* out) {
  __shared__ int bins[16];
  const int t = threadIdx.x;
  if (t < 16) bins[t] = 0;
  __syncthreads();
  bins[in[t] % 16]++;  // finds shared_histogram race
  __syncthreads();
  if (t < 16) out[t] = bins[t];
}
CASE(shared_histogram) {
  const Buffer<> in(kThreads, ramp), out(16);
  shared_histogram<<<1, kThreads>>>(in, out);
}

// The reader takes the whole word, of which one byte is another warp's.
__global__ void byte_within_word(int* out) {
  __shared__ int word;
  const int t = threadIdx.x;
  if (t == 0) word = 0;
  __syncthreads();
  if (t == 32) reinterpret_cast<volatile char*>(&word)[2] = 1;  // finds byte_within_word race
  if (t == 64) *out = word;                                     // finds byte_within_word race
}
CASE(byte_within_word) {
  const Buffer<> out(1);
  byte_within_word<<<1, kThreads>>>(out);
}

// Each record's terminator lands on the first byte of the next record.
__global__ void bytes_overlap(char* text, int length) {
  char* record = &text[threadIdx.x * length];
  for (int i = 0; i < length; i++) record[i] = 'x';  // finds bytes_overlap race
  record[length] = 0;                                // finds bytes_overlap race
}
CASE(bytes_overlap) {
  const Buffer<char> text(3 * kThreads + 1);
  bytes_overlap<<<1, kThreads>>>(text, 3);
}

// The lanes of a warp need not run in step.
template <bool kSound>
__global__ void missing_syncwarp(const int* in, int* out) {
  __shared__ int tile[kThreads];
  const int t = threadIdx.x;
  tile[t] = in[t];  // finds missing_syncwarp race
  if (kSound) __syncwarp();
  out[t] = tile[t ^ 1];  // finds missing_syncwarp race
}
TWINS(missing_syncwarp) {
  const Buffer<> in(kThreads, ramp), out(kThreads);
  missing_syncwarp<kSound><<<1, kThreads>>>(in, out);
  if (kSound) out.expect([](int i) { return i ^ 1; });
}

__global__ void syncwarp_between_warps(const int* in, int* out) {
  __shared__ int tile[kThreads];
  const int t = threadIdx.x;
  tile[t] = in[t];  // finds syncwarp_between_warps race
  __syncwarp();
  out[t] = tile[(t + 1) % kThreads];  // finds syncwarp_between_warps race
}
CASE(syncwarp_between_warps) {
  const Buffer<> in(kThreads, ramp), out(kThreads);
  syncwarp_between_warps<<<1, kThreads>>>(in, out);
}

// Each half of the warp meets only itself.
__global__ void syncwarp_of_halves(const int* in, int* out) {
  __shared__ int tile[32];
  const int t = threadIdx.x;
  tile[t] = in[t];  // finds syncwarp_of_halves race
  __syncwarp(t < 16 ? 0x0000ffff : 0xffff0000);
  out[t] = tile[31 - t];  // finds syncwarp_of_halves race
}
CASE(syncwarp_of_halves) {
  const Buffer<> in(32, ramp), out(32);
  syncwarp_of_halves<<<1, 32>>>(in, out);
}

// A scan in place must finish a step's reads before its writes.
template <bool kSound>
__global__ void scan_in_place(int* data) {
  __shared__ int sums[kThreads];
  const int t = threadIdx.x;
  int sum = sums[t] = data[t];
  for (int step = 1; step < kThreads; step *= 2) {
    __syncthreads();
    if (t >= step) sum += sums[t - step];  // finds scan_in_place race
    if (kSound) __syncthreads();
    sums[t] = sum;  // finds scan_in_place race
  }
  data[t] = sum;
}
TWINS(scan_in_place) {
  const Buffer<> data(kThreads, ramp);
  scan_in_place<kSound><<<1, kThreads>>>(data);
  if (kSound) data.expect([](int i) { return sum_below(i + 1); });
}

template <bool kSound>
__global__ void global_between_warps(int* scratch, int* out) {
  const int t = threadIdx.x;
  scratch[t] = t;  // finds global_between_warps race
  if (kSound) __syncthreads();
  out[t] = scratch[t ^ 32];  // finds global_between_warps race
}
TWINS(global_between_warps) {
  const Buffer<> scratch(kThreads, zero), out(kThreads);
  global_between_warps<kSound><<<1, kThreads>>>(scratch, out);
  if (kSound) out.expect([](int i) { return i ^ 32; });
}

// The barrier does nothing for the last thread of a block, whose neighbour is in the next block.
__global__ void stencil_in_place(int* data) {
  const int i = global_index();
  const int right = data[i + 1];  // finds stencil_in_place race
  __syncthreads();
  data[i] = right;  // finds stencil_in_place race
}
CASE(stencil_in_place) {
  const Buffer<> data(kCount + 1, ramp);
  stencil_in_place<<<kBlocks, kThreads>>>(data);
}

// The index leaves out the block.
__global__ void blocks_overwrite(int* out) {
  out[threadIdx.x] = global_index();  // finds blocks_overwrite race
}
CASE(blocks_overwrite) {
  const Buffer<> out(kCount);
  blocks_overwrite<<<kBlocks, kThreads>>>(out);
}

__global__ void atomic_against_store(int* total) {
  if (global_index() == 0) *total = 0;  // finds atomic_against_store race
  __syncthreads();
  atomicAdd(total, 1);  // finds atomic_against_store race
}
CASE(atomic_against_store) {
  const Buffer<> total(1, zero);
  atomic_against_store<<<kBlocks, kThreads>>>(total);
}

template <bool kSound>
__global__ void atomic_against_load(int* out) {
  __shared__ int total;
  const int t = threadIdx.x;
  if (t == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, t);  // finds atomic_against_load race
  if (kSound) __syncthreads();
  if (t == 0) *out = total;  // finds atomic_against_load race
}
TWINS(atomic_against_load) {
  const Buffer<> out(1);
  atomic_against_load<kSound><<<1, kThreads>>>(out);
  if (kSound) out.expect(all(sum_below(kThreads)));
}

// An atomic of block scope is sound only on a counter that one block has to itself.
__global__ void block_atomic(int* totals, int stride) {
  atomicAdd_block(&totals[blockIdx.x * stride], 1);  // finds block_atomic race
}
TWINS(block_atomic) {
  const Buffer<> totals(kBlocks, zero);
  block_atomic<<<kBlocks, kThreads>>>(totals, kSound ? 1 : 0);
  if (kSound) totals.expect(all(kThreads));
}

// Two pairs of warps, each with a barrier of its own. The data crosses to warp w ^ 2, so that is
// the right partner, and w ^ 1 the wrong one.
template <bool kSound>
__global__ void wrong_named_barrier(const int* in, int* out) {
  __shared__ int tile[kThreads];
  const int t = threadIdx.x, warp = t / 32, pair = kSound ? warp % 2 : warp / 2;
  tile[t] = in[t];  // finds wrong_named_barrier race
  asm volatile("bar.sync %0, 64;" ::"r"(1 + pair) : "memory");
  out[t] = tile[t ^ 64];  // finds wrong_named_barrier race
}
TWINS(wrong_named_barrier) {
  const Buffer<> in(kThreads, ramp), out(kThreads);
  wrong_named_barrier<kSound><<<1, kThreads>>>(in, out);
  if (kSound) out.expect([](int i) { return i ^ 64; });
}

// Arriving orders only what came before it.
__global__ void write_after_arrive(const int* in, int* out) {
  __shared__ int tile[64];
  const int t = threadIdx.x;
  if (t < 64) {
    BARRIER_ARRIVE(1);
    tile[t] = in[t];  // finds write_after_arrive race
  } else {
    BARRIER_SYNC(1);
    out[t - 64] = tile[t - 64];  // finds write_after_arrive race
  }
}
CASE(write_after_arrive) {
  const Buffer<> in(64, ramp), out(64);
  write_after_arrive<<<1, kThreads>>>(in, out);
}

template <bool kSound>
__global__ void missing_grid_sync(int* scratch, int* out) {
  const int i = global_index();
  scratch[i] = i;  // finds missing_grid_sync race
  __syncthreads();
  if (kSound) cg::this_grid().sync();
  out[i] = scratch[kCount - 1 - i];  // finds missing_grid_sync race
}
TWINS(missing_grid_sync) {
  const Buffer<> scratch(kCount, zero), out(kCount);
  int* pointers[] = {scratch, out};
  void* arguments[] = {&pointers[0], &pointers[1]};
  CHECK(cudaLaunchCooperativeKernel((void*)missing_grid_sync<kSound>, kBlocks, kThreads, arguments,
                                    0, nullptr));
  if (kSound) out.expect([](int i) { return kCount - 1 - i; });
}
