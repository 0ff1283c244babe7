#pragma once

#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline_primitives.h>

#include "tools.h"

/// Each thread copies 16, 8 and 4 bytes, and then reads those of its mirror.
__global__ void copy_and_mirror(const int* from, int* to) {
  __shared__ __align__(16) int staged[32][8];
  __shared__ __mbarrier_t barrier;
  const unsigned t = threadIdx.x;
  if (t == 0) __mbarrier_init(&barrier, 32);
  staged[t][3] = -1;
  __syncthreads();
  __pipeline_memcpy_async(&staged[t][0], from + 8 * t, 16, 4);
  __pipeline_commit();
  __pipeline_memcpy_async(&staged[t][4], from + 8 * t + 4, 8);
  __pipeline_commit();
  __pipeline_wait_prior(1);
  staged[t][7] = staged[t][0] + 7;
  __pipeline_memcpy_async(&staged[t][6], from + 8 * t + 6, 4);
  __pipeline_arrive_on(&barrier);
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_try_wait(&barrier, token, 1000)) {
  }
  for (int i = 0; i < 8; ++i) to[8 * t + i] = staged[31 - t][i];
}

inline void copy_asynchronously() {
  int* numbers = managed<int>(512);
  for (int i = 0; i < 256; ++i) numbers[i] = i;
  copy_and_mirror<<<1, 32>>>(numbers, numbers + 256);
  count_wrong("copies", 256, [=](int i) { return numbers[256 + i] == (i % 8 == 3 ? 0 : i ^ 248); });
}
