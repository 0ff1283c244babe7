// Memory streaming: c = a + b, one element per thread, fully coalesced.
// Usage: vector_add [scale]   (the element count is proportional to scale)
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>

#ifndef BASE_N
#define BASE_N (512 * 1024)
#endif

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

static int fail(const char* why) {
  printf("FAIL vector_add: %s\n", why);
  return 1;
}
#define CHECK(call)                                \
  do {                                             \
    if ((call) != cudaSuccess) return fail(#call); \
  } while (0)

int main(int argc, char** argv) {
  const int scale = argc > 1 ? atoi(argv[1]) : 1;
  if (scale < 1 || scale > 31) return fail("scale must be 1 to 31");
  const int n = BASE_N * scale - 7;  // the last warp is partly idle
  const size_t bytes = n * sizeof(float);

  float *a = (float*)malloc(bytes), *b = (float*)malloc(bytes), *c = (float*)malloc(bytes);
  for (int i = 0; i < n; i++) {
    a[i] = (float)(i & 0xffff);
    b[i] = 0.5f * (float)(i % 1021) + 1.0f;
  }

  float *da, *db, *dc;
  CHECK(cudaMalloc(&da, bytes));
  CHECK(cudaMalloc(&db, bytes));
  CHECK(cudaMalloc(&dc, bytes));
  CHECK(cudaMemcpy(da, a, bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(db, b, bytes, cudaMemcpyHostToDevice));
  vector_add<<<(n + 255) / 256, 256>>>(da, db, dc, n);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(c, dc, bytes, cudaMemcpyDeviceToHost));

  for (int i = 0; i < n; i++)
    if (c[i] != a[i] + b[i]) return fail("wrong sum");
  CHECK(cudaFree(da));
  CHECK(cudaFree(db));
  CHECK(cudaFree(dc));
  free(a);
  free(b);
  free(c);
  printf("PASS vector_add n=%d\n", n);
  return 0;
}
