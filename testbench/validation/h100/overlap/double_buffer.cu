// One stream fetches the next tile while another works on the last. Events hand the buffers over.
#include "timing.h"

__global__ void accumulate(const unsigned* tile, unsigned* sums, int n, int rounds) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = sums[thread];
  for (int i = thread; i < n; i += gridDim.x * blockDim.x) {
    sum += tile[i];
    for (int round = 0; round < rounds; round++) sum = (sum ^ sum >> 7) * 2654435761U;
  }
  sums[thread] = sum;
}

int main() {
  const int tiles = 6;
  const int n = 1 << 17;
  unsigned* host = pinned_ones<unsigned>(size_t{tiles} * n);
  unsigned* buffers[2] = {device_zeros<unsigned>(n), device_zeros<unsigned>(n)};
  unsigned* sums = device_zeros<unsigned>(size_t{16} * 128);
  cudaStream_t copies = new_stream();
  cudaStream_t kernels = new_stream();
  cudaEvent_t filled[2] = {new_event(), new_event()};
  cudaEvent_t used[2] = {new_event(), new_event()};
  const auto work = [&] {
    for (size_t i = 0; i < tiles; i++) {
      cudaStreamWaitEvent(copies, used[i % 2]);
      cudaMemcpyAsync(buffers[i % 2], host + i * n, n * sizeof *host, cudaMemcpyDefault, copies);
      cudaEventRecord(filled[i % 2], copies);
      cudaStreamWaitEvent(kernels, filled[i % 2]);
      accumulate<<<16, 128, 0, kernels>>>(buffers[i % 2], sums, n, 32);
      cudaEventRecord(used[i % 2], kernels);
    }
  };
  report(elapsed(work), "double_buffer");
}
