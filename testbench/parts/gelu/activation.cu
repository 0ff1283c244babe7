// Applies GELU to each value several times: by the new instruction, or with the argument
// "software" by erff.
#include <cmath>
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int kValues = 4096;
constexpr int kLayers = 16;

template <bool kInstruction>
__global__ void activation(float* values) {
  float& value = values[blockIdx.x * blockDim.x + threadIdx.x];
  float x = value;
  for (int layer = 0; layer < kLayers; ++layer) {
    if (kInstruction) {
      asm("gelu.f32 %0, %1;" : "=f"(x) : "f"(x));
    } else {
      x = 0.5F * x * (1 + erff(x * 0.70710678F));
    }
    x = 0.75F * x + 0.25F;
  }
  value = x;
}

int main(int argc, char** argv) {
  std::vector<float> values(kValues), results(kValues);
  for (int i = 0; i < kValues; ++i) values[i] = static_cast<float>(2 * i - kValues) / 512;
  float* device_values;
  cudaMalloc(&device_values, kValues * sizeof(float));
  cudaMemcpy(device_values, values.data(), kValues * sizeof(float), cudaMemcpyHostToDevice);
  if (argc > 1 && std::strcmp(argv[1], "software") == 0) {
    activation<false><<<kValues / 256, 256>>>(device_values);
  } else {
    activation<true><<<kValues / 256, 256>>>(device_values);
  }
  cudaMemcpy(results.data(), device_values, kValues * sizeof(float), cudaMemcpyDeviceToHost);

  bool right = true;
  for (int i = 0; i < kValues; ++i) {
    double x = values[i];
    for (int layer = 0; layer < kLayers; ++layer)
      x = 0.75 * (x / 2 * std::erfc(-x / std::sqrt(2.0))) + 0.25;
    right = right && std::abs(results[i] - x) < 1e-5;
  }
  std::puts(right ? "PASS" : "FAIL");
  return right ? 0 : 1;
}
