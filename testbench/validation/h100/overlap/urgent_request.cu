// A short request of high priority arrives while a long grid of many waves fills the chip.
#include "timing.h"

// Its shared memory lets an SM hold only four blocks.
__global__ void follow(const unsigned* next, unsigned* ends, int steps) {
  __shared__ unsigned last[12000];
  unsigned place = blockIdx.x * 37 % 4096;
  for (int step = 0; step < steps; step++) place = __ldcg(next + place) % 4096;
  last[threadIdx.x] = place;
  __syncthreads();
  if (threadIdx.x == 0) ends[blockIdx.x] = last[place % 32];
}

int main() {
  const int blocks = sm_count() * 4 * 6;
  unsigned* next = device_noise<unsigned>(4096);
  unsigned* ends = device_zeros<unsigned>(blocks);
  unsigned* request = device_zeros<unsigned>(1 << 16);
  unsigned* answer = device_zeros<unsigned>(256);
  unsigned* host = pinned_ones<unsigned>(1 << 17);
  cudaStream_t batch = new_stream();
  cudaStream_t urgent = new_stream(-1);
  const auto serve = [&] {
    follow<<<blocks, 32, 0, batch>>>(next, ends, 150);
    cudaMemcpyAsync(request, host, sizeof *host << 16, cudaMemcpyDefault, urgent);
    follow<<<256, 32, 0, urgent>>>(next, answer, 150);
    cudaMemcpyAsync(host + (1 << 16), answer, sizeof *host << 8, cudaMemcpyDefault, urgent);
  };
  report(elapsed(serve), "urgent_request_and_batch");
  report(elapsed(serve, urgent), "urgent_request_alone");
}
