// Chunks go in, through a polynomial and out again, on four streams.
#include "timing.h"

__global__ void polynomial(float* values, int degree) {
  float& value = values[blockIdx.x * blockDim.x + threadIdx.x];
  float sum = 0;
  for (int i = 0; i < degree; i++) sum = sum * value + 0.5F;
  value = sum;
}

int main() {
  const int chunks = 8;
  const int n = 1 << 18;
  float* in = pinned_ones<float>(size_t{chunks} * n);
  float* result = pinned_ones<float>(size_t{chunks} * n);
  float* device = device_zeros<float>(size_t{chunks} * n);
  cudaStream_t streams[4];
  for (cudaStream_t& stream : streams) stream = new_stream();
  const auto work = [&] {
    for (size_t i = 0; i < chunks; i++) {
      cudaStream_t stream = streams[i % 4];
      cudaMemcpyAsync(device + i * n, in + i * n, n * sizeof(float), cudaMemcpyDefault, stream);
      polynomial<<<n / 256, 256, 0, stream>>>(device + i * n, 16);
      cudaMemcpyAsync(result + i * n, device + i * n, n * sizeof(float), cudaMemcpyDefault, stream);
    }
  };
  report(elapsed(work), "pipeline");
  return result[chunks * n - 1] != 8;
}
