// Some warps work on the SFUs and the rest on the SPs, so that a warp often lacks only its unit.
#include <cstdio>
#include <vector>

constexpr int kThreads = 2048;
constexpr int kRounds = 64;

__global__ void two_kinds(float* values) {
  float x = 1, y = 4;
  if (threadIdx.x / 32 % 3 == 0) {
    for (int round = 0; round < kRounds; ++round) {
      x = rsqrtf(x);
      y = rsqrtf(y);
    }
  } else {
    for (int round = 0; round < 4 * kRounds; ++round) {
      x = 0.5F * x + 0.5F * values[0] + 0.5F;
      y = 0.5F * y + 0.5F;
    }
  }
  values[1 + blockIdx.x * blockDim.x + threadIdx.x] = x + y;
}

int main() {
  std::vector<float> values(1 + kThreads);
  const size_t bytes = values.size() * sizeof(float);
  float* device_values;
  cudaMalloc(&device_values, bytes);
  cudaMemset(device_values, 0, bytes);
  two_kinds<<<kThreads / 512, 512>>>(device_values);
  cudaMemcpy(values.data(), device_values, bytes, cudaMemcpyDeviceToHost);

  // Both recurrences tend to 1.
  bool right = true;
  for (int i = 1; i <= kThreads; ++i) right = right && values[i] > 1.999F && values[i] < 2.001F;
  std::puts(right ? "PASS" : "FAIL");
  return right ? 0 : 1;
}
