// A warp parts at a branch, waits for memory, and meets another at a barrier.
#include <cstdio>

__global__ void tour(const float* in, float* out) {
  __shared__ float tile[64];
  const unsigned t = threadIdx.x;
  float x = in[t];
  if (t % 32 < 12) {
    for (int i = 0; i < 8; ++i) x = x * x + 1;
  } else {
    for (int i = 0; i < 8; ++i) x = x * 0.5F - 3;
  }
  tile[t] = x;
  __syncthreads();
  out[t] = tile[63 - t];
}

int main() {
  float* data = nullptr;
  cudaMalloc(&data, 128 * sizeof(float));
  cudaMemset(data, 0, 64 * sizeof(float));
  tour<<<1, 64>>>(data, data + 64);
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
