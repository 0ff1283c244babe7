// Each thread reads a number, runs N fused multiply-adds on it, and writes it back. With few of
// them it waits for memory, and with many for the lanes. Usage: work N
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr int kBlocks = 16;
constexpr int kThreads = 256;
constexpr int kCount = kBlocks * kThreads;

__host__ __device__ float polynomial(float x, int terms) {
  float sum = 1;
#pragma unroll 8
  for (int term = 0; term < terms; ++term) sum = fmaf(sum, x, 0.375F);
  return sum;
}

__global__ void evaluate(float* values, int terms) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = polynomial(values[i], terms);
}

float input(int i) { return static_cast<float>(i) / kCount; }

}  // namespace

int main(int argc, char** argv) {
  const int terms = argc > 1 ? static_cast<int>(std::strtol(argv[1], nullptr, 10)) : 64;
  std::vector<float> values(kCount);
  for (int i = 0; i < kCount; ++i) values[i] = input(i);
  float* device = nullptr;
  cudaMalloc(&device, kCount * sizeof(float));
  cudaMemcpy(device, values.data(), kCount * sizeof(float), cudaMemcpyHostToDevice);
  evaluate<<<kBlocks, kThreads>>>(device, terms);
  cudaMemcpy(values.data(), device, kCount * sizeof(float), cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (int i = 0; i < kCount; ++i) wrong += values[i] != polynomial(input(i), terms) ? 1 : 0;
  std::printf("%s: %d of %d values are wrong\n", wrong == 0 ? "PASS" : "FAIL", wrong, kCount);
  return wrong == 0 ? 0 : 1;
}
