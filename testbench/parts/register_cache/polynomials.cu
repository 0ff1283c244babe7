// Each thread runs a recurrence in integers, like Horner's rule. Most of its operands are fresh
// results.
#include <cstdio>
#include <vector>

constexpr int kThreads = 3840;
constexpr int kDegree = 128;

__host__ __device__ unsigned evaluate(unsigned x) {
  unsigned first = x + 1, second = x * x;
#pragma unroll 16
  for (int step = 0; step < kDegree; ++step) {
    first = first * x + second;
    second = (second ^ first) + x;
  }
  return first - second;
}

__global__ void polynomials(unsigned* values) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  values[thread] = evaluate(thread);
}

int main() {
  unsigned* device_values;
  cudaMalloc(&device_values, kThreads * sizeof(unsigned));
  polynomials<<<kThreads / 256, 256>>>(device_values);
  std::vector<unsigned> values(kThreads);
  cudaMemcpy(values.data(), device_values, kThreads * sizeof(unsigned), cudaMemcpyDeviceToHost);

  bool right = true;
  for (unsigned thread = 0; thread < kThreads; ++thread)
    right = right && values[thread] == evaluate(thread);
  std::puts(right ? "PASS" : "FAIL");
  return right ? 0 : 1;
}
