// Barriers and divergence: integer sum by a shared-memory tree, relaunched until one value is left.
// Usage: reduce [scale]   (the element count is proportional to scale)
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>

#ifndef BASE_N
#define BASE_N (192 * 1024)
#endif
#define BLOCK 256

__global__ void reduce(const unsigned* in, unsigned* out, int n) {
  __shared__ unsigned part[BLOCK];
  const unsigned t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? in[i] : 0;
  __syncthreads();
  // Interleaved pairs: the active lanes thin out inside each warp.
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    if ((t & (2 * step - 1)) == 0) part[t] += part[t + step];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = part[0];
}

static int fail(const char* why) {
  printf("FAIL reduce: %s\n", why);
  return 1;
}
#define CHECK(call)                                \
  do {                                             \
    if ((call) != cudaSuccess) return fail(#call); \
  } while (0)

int main(int argc, char** argv) {
  const int scale = argc > 1 ? atoi(argv[1]) : 1;
  if (scale < 1 || scale > 85) return fail("scale must be 1 to 85");
  const int n = BASE_N * scale - 7;
  const size_t bytes = n * sizeof(unsigned);

  unsigned *in = (unsigned*)malloc(bytes), want = 0, got = 0, seed = 1;
  for (int i = 0; i < n; i++) {
    seed = seed * 1664525u + 1013904223u;
    in[i] = seed >> 8;
    want += in[i];
  }

  unsigned *src, *dst;
  CHECK(cudaMalloc(&src, bytes));
  CHECK(cudaMalloc(&dst, (n / BLOCK + 1) * sizeof(unsigned)));
  CHECK(cudaMemcpy(src, in, bytes, cudaMemcpyHostToDevice));
  for (int left = n; left > 1;) {
    const int blocks = (left + BLOCK - 1) / BLOCK;
    reduce<<<blocks, BLOCK>>>(src, dst, left);
    CHECK(cudaGetLastError());
    unsigned* swap = src;
    src = dst;
    dst = swap;
    left = blocks;
  }
  CHECK(cudaMemcpy(&got, src, sizeof got, cudaMemcpyDeviceToHost));

  if (got != want) return fail("wrong sum");
  CHECK(cudaFree(src));
  CHECK(cudaFree(dst));
  free(in);
  printf("PASS reduce n=%d\n", n);
  return 0;
}
