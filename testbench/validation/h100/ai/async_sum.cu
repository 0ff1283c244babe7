// Sums 16 MB that streams through four stages of shared memory by cp.async.
#include "../kernels/common.h"
#include "hopper.h"

__global__ void async_sum(const uint4* in, int steps, unsigned* total) {
  __shared__ uint4 stages[4][256];
  auto fetch = [&](int step) {
    if (step < steps)
      copy16(&stages[step % 4][threadIdx.x],
             in + (step * gridDim.x + blockIdx.x) * 256 + threadIdx.x);
    copy_commit();
  };
  for (int step = 0; step < 3; step++) fetch(step);
  unsigned sum = 0;
  for (int step = 0; step < steps; step++) {
    copy_wait<2>();
    __syncthreads();
    fetch(step + 3);
    uint4 v = stages[step % 4][255 - threadIdx.x];
    sum += v.x + v.y + v.z + v.w;
  }
  sum = __reduce_add_sync(~0u, sum);
  if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

int main() {
  auto data = random_words(4 << 20, 1);
  unsigned *total = device_zeros<unsigned>(1), want = 0;
  async_sum<<<256, 256>>>((uint4*)upload(data), 16, total);
  for (unsigned x : data) want += x;
  expect(download(total, 1)[0] == want);
  return verdict();
}
