// Reads of memory that nothing wrote. Sizes are arguments, so that the compiler cannot see the
// defect and fold it away.
#pragma once
#include "cases.h"

__global__ void unwritten_accumulator(const int* in, int* sums) {
  sums[threadIdx.x] += in[threadIdx.x];  // finds unwritten_accumulator uninitialised
}
CASE(unwritten_accumulator) {
  const Buffer<> in(kThreads, ramp), sums(kThreads);
  unwritten_accumulator<<<1, kThreads>>>(in, sums);
}

__global__ void unwritten_condition(const int* visited, int* out) {
  const int t = threadIdx.x;
  if (visited[t] == 0) out[t] = t;  // finds unwritten_condition uninitialised
}
CASE(unwritten_condition) {
  const Buffer<> visited(kThreads), out(kThreads);
  unwritten_condition<<<1, kThreads>>>(visited, out);
}

// The table has an entry for any byte, so the index is never out of bounds.
__global__ void unwritten_index(const uint8_t* keys, const int* table, int* out) {
  out[threadIdx.x] = table[keys[threadIdx.x]];  // finds unwritten_index uninitialised
}
CASE(unwritten_index) {
  const Buffer<uint8_t> keys(kThreads);
  const Buffer<> table(256, ramp), out(kThreads);
  unwritten_index<<<1, kThreads>>>(keys, table, out);
}

__global__ void unwritten_printed(const int* result) {
  printf("result: %d\n", *result);  // finds unwritten_printed uninitialised
}
CASE(unwritten_printed) {
  const Buffer<> result(1);
  unwritten_printed<<<1, 1>>>(result);
}

// A copy is no more written than its source.
__global__ void unwritten_copied(int* data) {
  data[threadIdx.x] *= 3;  // finds unwritten_copied uninitialised
}
TWINS(unwritten_copied) {
  const Buffer<> source(kThreads), copy(kThreads);
  if (kSound) write_ramp<<<1, kThreads>>>(source);
  CHECK(cudaMemcpy(copy, source, copy.bytes(), cudaMemcpyDeviceToDevice));
  unwritten_copied<<<1, kThreads>>>(copy);
  if (kSound) copy.expect([](int i) { return 3 * i; });
}

// The memset is given a count of elements, not of bytes.
__global__ void short_memset(int* counts) {
  counts[threadIdx.x]++;  // finds short_memset uninitialised
}
CASE(short_memset) {
  const Buffer<> counts(kThreads);
  CHECK(cudaMemset(counts, 0, kThreads));
  short_memset<<<1, kThreads>>>(counts);
}

__global__ void unwritten_upper_bytes(const int* in, int* out) {
  *out = *in * 3;  // finds unwritten_upper_bytes uninitialised
}
CASE(unwritten_upper_bytes) {
  const Buffer<> in(1), out(1);
  CHECK(cudaMemset(in, 0, 1));
  unwritten_upper_bytes<<<1, 1>>>(in, out);
}

__global__ void unwritten_atomic(int* next, int* out) {
  if (atomicAdd(next, 1) == 0) *out = 1;  // finds unwritten_atomic uninitialised
}
CASE(unwritten_atomic) {
  const Buffer<> next(1), out(1);
  unwritten_atomic<<<1, 1>>>(next, out);
}

// The tail of a partial tile is not cleared.
__global__ void unwritten_shared(const int* in, int* out, int count) {
  __shared__ int tile[kThreads];
  const int t = threadIdx.x;
  if (t < count) tile[t] = in[t];
  __syncthreads();
  if (t < 64) out[t] = tile[t] + tile[t + 64];  // finds unwritten_shared uninitialised
}
CASE(unwritten_shared) {
  const Buffer<> in(100, ramp), out(64);
  unwritten_shared<<<1, kThreads>>>(in, out, 100);
}

// Shared memory keeps nothing from an earlier block.
__global__ void unwritten_in_later_blocks(const int* in, int* out) {
  __shared__ int weights[kThreads];
  const int t = threadIdx.x, i = global_index();
  if (i < kThreads) weights[t] = in[t];
  __syncthreads();
  out[i] = 3 * weights[t ^ 1];  // finds unwritten_in_later_blocks uninitialised
}
CASE(unwritten_in_later_blocks) {
  const Buffer<> in(kThreads, ramp), out(kCount);
  unwritten_in_later_blocks<<<kBlocks, kThreads>>>(in, out);
}

__global__ void unwritten_local(const int* in, int* out, int count) {
  int window[16];
  const int t = threadIdx.x;
  for (int i = 0; i < count; i++) window[i] = in[i];
  out[t] = 3 * window[t % 16];  // finds unwritten_local uninitialised
}
CASE(unwritten_local) {
  const Buffer<> in(15, ramp), out(kThreads);
  unwritten_local<<<1, kThreads>>>(in, out, 15);
}

__global__ void unwritten_device_malloc(int** block) {
  (*block)[threadIdx.x]++;  // finds unwritten_device_malloc uninitialised
}
CASE(unwritten_device_malloc) {
  const Buffer<int*> block(1);
  allocate_on_device<<<1, 1>>>(block, kThreads);
  unwritten_device_malloc<<<1, kThreads>>>(block);
  free_on_device<<<1, 1>>>(block);
}

// Memory from a pool is unwritten, whatever its last owner left there.
__global__ void unwritten_pool_memory(int* data) {
  data[threadIdx.x]++;  // finds unwritten_pool_memory uninitialised
}
CASE(unwritten_pool_memory) {
  const Stream stream;
  int* data;
  CHECK(cudaMallocAsync(&data, kThreads * sizeof(int), stream));
  write_ramp<<<1, kThreads, 0, stream>>>(data);
  CHECK(cudaFreeAsync(data, stream));
  CHECK(cudaMallocAsync(&data, kThreads * sizeof(int), stream));
  unwritten_pool_memory<<<1, kThreads, 0, stream>>>(data);
  CHECK(cudaFreeAsync(data, stream));
}
