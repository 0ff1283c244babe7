// Accesses just outside an object, or after its end. Sizes and offsets are arguments, so that the
// compiler cannot see the defect and fold it away.
#pragma once
#include "cases.h"

__global__ void past_allocation(int* out, int count) {
  const int i = global_index();
  if (i <= count) out[i] = i;  // finds past_allocation out_of_bounds
}
CASE(past_allocation) {
  const Buffer<> out(100);
  past_allocation<<<1, kThreads>>>(out, 100);
}

// The size is a multiple of any alignment, so the element before `in` may belong to `out`.
__global__ void before_allocation(const int* in, int* out) {
  const int i = global_index();
  out[i] = in[i - 1];  // finds before_allocation out_of_bounds
}
CASE(before_allocation) {
  const Buffer<> out(kThreads), in(kThreads, ramp);
  before_allocation<<<1, kThreads>>>(in, out);
}

// The last vector starts inside the allocation and ends outside it.
__global__ void vector_past_allocation(const int* in, int4* out) {
  const int4* vectors = reinterpret_cast<const int4*>(in);
  out[threadIdx.x] = vectors[threadIdx.x];  // finds vector_past_allocation out_of_bounds
}
CASE(vector_past_allocation) {
  const Buffer<> in(127, ramp);
  const Buffer<int4> out(32);
  vector_past_allocation<<<1, 32>>>(in, out);
}

__device__ int counters[32], limits[32];

__global__ void past_variable(int count) {
  const int t = threadIdx.x;
  if (t <= count) counters[t] = t;  // finds past_variable out_of_bounds
}
CASE(past_variable) { past_variable<<<1, 64>>>(32); }

__global__ void before_variable(int* out, int lag) {
  const int t = threadIdx.x;
  out[t] = limits[t - lag];  // finds before_variable out_of_bounds
}
CASE(before_variable) {
  const Buffer<> out(32);
  before_variable<<<1, 32>>>(out, 1);
}

__constant__ int taps[5] = {1, 4, 6, 4, 1};
__constant__ int scales[4] = {1, 2, 4, 8};

__global__ void past_constant(int* out, int count) {
  const int t = threadIdx.x;
  out[t] = taps[t % count];  // finds past_constant out_of_bounds
  out[t + 32] = scales[t % 4];
}
CASE(past_constant) {
  const Buffer<> out(64);
  past_constant<<<1, 32>>>(out, 6);
}

// Each of the next two strays into the neighbouring array, if they lie as they are declared.
__global__ void past_shared(int* out, int shift) {
  __shared__ int keys[kThreads], values[kThreads];
  const int t = threadIdx.x;
  keys[t] = t;
  values[t] = -t;
  __syncthreads();
  out[t] = keys[t + shift];  // finds past_shared out_of_bounds
  out[t + kThreads] = values[t ^ 1];
}
CASE(past_shared) {
  const Buffer<> out(2 * kThreads);
  past_shared<<<1, kThreads>>>(out, 1);
}

__global__ void before_shared(int* out, int shift) {
  __shared__ int keys[kThreads], values[kThreads];
  const int t = threadIdx.x;
  keys[t] = t;
  values[t] = -t;
  __syncthreads();
  out[t] = keys[t ^ 1];
  out[t + kThreads] = values[t - shift];  // finds before_shared out_of_bounds
}
CASE(before_shared) {
  const Buffer<> out(2 * kThreads);
  before_shared<<<1, kThreads>>>(out, 1);
}

// The launch leaves no room for the leading zero.
__global__ void past_dynamic_shared(int* out) {
  extern __shared__ int offsets[];
  const int t = threadIdx.x;
  if (t == 0) offsets[0] = 0;
  offsets[t + 1] = t;  // finds past_dynamic_shared out_of_bounds
  __syncthreads();
  out[t] = offsets[t];
}
CASE(past_dynamic_shared) {
  const Buffer<> out(100);
  past_dynamic_shared<<<1, 100, out.bytes()>>>(out);
}

__global__ void past_local(const int* in, int* out, int count) {
  int window[8];
  const int t = threadIdx.x;
  for (int i = 0; i < count; i++) window[i] = in[i];
  out[t] = window[t % count + 1];  // finds past_local out_of_bounds
}
CASE(past_local) {
  const Buffer<> in(8, ramp), out(32);
  past_local<<<1, 32>>>(in, out, 8);
}

__global__ void past_device_malloc(int** block) {
  (*block)[threadIdx.x] = 1;  // finds past_device_malloc out_of_bounds
}
CASE(past_device_malloc) {
  const Buffer<int*> block(1);
  allocate_on_device<<<1, 1>>>(block, 9);
  past_device_malloc<<<1, 10>>>(block);
  free_on_device<<<1, 1>>>(block);
}

__global__ void before_device_malloc(int** block, int* out) {
  const int t = threadIdx.x;
  (*block)[t] = t;
  __syncthreads();
  out[t] = (*block)[t - 1];  // finds before_device_malloc out_of_bounds
}
CASE(before_device_malloc) {
  const Buffer<int*> block(1);
  const Buffer<> out(8);
  allocate_on_device<<<1, 1>>>(block, 8);
  before_device_malloc<<<1, 8>>>(block, out);
  free_on_device<<<1, 1>>>(block);
}

__global__ void after_free(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];  // finds after_free use_after_free
}
CASE(after_free) {
  const Buffer<> out(kThreads);
  int* in;
  CHECK(cudaMalloc(&in, out.bytes()));
  write_ramp<<<1, kThreads>>>(in);
  CHECK(cudaFree(in));
  after_free<<<1, kThreads>>>(in, out);
}

__global__ void after_free_async(int* data) {
  data[threadIdx.x] = 1;  // finds after_free_async use_after_free
}
CASE(after_free_async) {
  const Stream stream;
  int* data;
  CHECK(cudaMallocAsync(&data, kThreads * sizeof(int), stream));
  CHECK(cudaFreeAsync(data, stream));
  after_free_async<<<1, kThreads, 0, stream>>>(data);
}

__global__ void after_device_free(int** block) {
  (*block)[threadIdx.x] = 1;  // finds after_device_free use_after_free
}
CASE(after_device_free) {
  const Buffer<int*> block(1);
  allocate_on_device<<<1, 1>>>(block, 32);
  free_on_device<<<1, 1>>>(block);
  after_device_free<<<1, 32>>>(block);
}
