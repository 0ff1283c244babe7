// A graph of two fields that relax side by side, are mixed and are copied out, launched six times.
#include "timing.h"

const int SIDE = 256;

__global__ void relax(const float* from, float* to) {
  const int x = threadIdx.x;
  const int y = blockIdx.x;
  const auto at = [from](int row, int column) {
    return from[(row + SIDE) % SIDE * SIDE + (column + SIDE) % SIDE];
  };
  to[y * SIDE + x] = (at(y - 1, x) + at(y + 1, x) + at(y, x - 1) + at(y, x + 1)) / 4;
}

__global__ void mix(const float* a, const float* b, float* mixed) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  mixed[i] = a[i] * b[i];
}

int main() {
  const size_t n = size_t{SIDE} * SIDE;
  float* fields[2] = {device_zeros<float>(2 * n), device_zeros<float>(2 * n)};
  float* mixed = device_zeros<float>(n);
  float* host = pinned_ones<float>(2 * n);
  cudaStream_t streams[2] = {new_stream(), new_stream()};
  cudaEvent_t event = new_event();
  cudaGraphExec_t step = graph_of(streams[0], [&] {
    cudaEventRecord(event, streams[0]);
    cudaStreamWaitEvent(streams[1], event);
    cudaMemcpyAsync(fields[1], host, n * sizeof(float), cudaMemcpyDefault, streams[1]);
    for (int field = 0; field < 2; field++) {
      for (size_t pass = 0; pass < 4; pass++) {
        relax<<<SIDE, SIDE, 0, streams[field]>>>(fields[field] + pass % 2 * n,
                                                 fields[field] + (1 - pass % 2) * n);
      }
    }
    cudaEventRecord(event, streams[1]);
    cudaStreamWaitEvent(streams[0], event);
    mix<<<SIDE, SIDE, 0, streams[0]>>>(fields[0], fields[1], mixed);
    cudaMemcpyAsync(host + n, mixed, n * sizeof(float), cudaMemcpyDefault, streams[0]);
  });
  const auto work = [&] {
    for (int i = 0; i < 6; i++) cudaGraphLaunch(step, streams[0]);
  };
  report(elapsed(work), "solver_graph");
}
