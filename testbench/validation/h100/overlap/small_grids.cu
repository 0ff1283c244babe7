// Eight streams of kernels that each fill only a few SMs, with a copy before and after.
#include "timing.h"

__global__ void smooth(float* values, int steps) {
  __shared__ float line[258];
  float& value = values[blockIdx.x * blockDim.x + threadIdx.x];
  line[threadIdx.x + 1] = value;
  if (threadIdx.x == 0) line[0] = line[257] = 0;
  for (int step = 0; step < steps; step++) {
    __syncthreads();
    const float mean = (line[threadIdx.x] + line[threadIdx.x + 2]) / 2;
    __syncthreads();
    line[threadIdx.x + 1] = mean;
  }
  value = line[threadIdx.x + 1];
}

int main() {
  const int n = 4 * 256;
  cudaStream_t streams[8];
  for (cudaStream_t& stream : streams) stream = new_stream();
  float* host = pinned_ones<float>(size_t{8} * n);
  float* device = device_zeros<float>(size_t{8} * n);
  const auto work = [&] {
    for (size_t i = 0; i < 8; i++) {
      cudaMemcpyAsync(device + i * n, host + i * n, n * sizeof(float), cudaMemcpyDefault,
                      streams[i]);
      for (int pass = 0; pass < 2; pass++) smooth<<<4, 256, 0, streams[i]>>>(device + i * n, 800);
      cudaMemcpyAsync(host + i * n, device + i * n, n * sizeof(float), cudaMemcpyDefault,
                      streams[i]);
    }
  };
  report(elapsed(work), "small_grids");
}
