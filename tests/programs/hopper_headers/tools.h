#pragma once

#include <cstdio>
#include <cstring>

template <class T>
T* managed(int count) {
  T* memory = nullptr;
  cudaMallocManaged(&memory, count * sizeof(T));
  memset(static_cast<void*>(memory), 0, count * sizeof(T));
  return memory;
}

/// Waits for the device, and counts the indices of which `holds` does not.
template <class Holds>
void count_wrong(const char* what, int count, Holds holds) {
  const cudaError_t launched = cudaGetLastError();
  const cudaError_t ran = cudaDeviceSynchronize();
  int wrong = 0;
  for (int i = 0; i < count; ++i) wrong += !holds(i);
  printf("%s: errors %d and %d, %d wrong\n", what, launched, ran, wrong);
}

struct Digest {
  template <class... T>
  __host__ __device__ void add(T... values) {
    (add_bits(values), ...);
  }
  template <class T>
  __host__ __device__ void add_bits(T value) {
    unsigned long long bits = 0;
    memcpy(&bits, &value, sizeof value);
    sum = (sum ^ sum >> 29 ^ bits) * 0x9e3779b97f4a7c15;
  }

  unsigned long long sum = 0;
};
