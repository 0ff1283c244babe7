// Shared memory and barriers: C (M x N) = A (M x K) * B (K x N) in 16 x 16 tiles.
// Inputs are small integers, so every float result is exact in any order.
// Usage: matmul_tiled [scale]   (M is proportional to scale)
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>

#ifndef BASE_M
#define BASE_M 160
#endif
#define TILE 16

__global__ void matmul_tiled(const float* a, const float* b, float* c, int n, int k) {
  __shared__ float ta[TILE][TILE];
  __shared__ float tb[TILE][TILE];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
  float sum = 0.0f;
  for (int t = 0; t < k; t += TILE) {
    ta[ty][tx] = a[row * k + t + tx];
    tb[ty][tx] = b[(t + ty) * n + col];
    __syncthreads();
    for (int j = 0; j < TILE; j++) sum += ta[ty][j] * tb[j][tx];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

static int fail(const char* why) {
  printf("FAIL matmul_tiled: %s\n", why);
  return 1;
}
#define CHECK(call)                                \
  do {                                             \
    if ((call) != cudaSuccess) return fail(#call); \
  } while (0)

static unsigned next(unsigned& s) {
  s = s * 1664525u + 1013904223u;
  return s >> 16;
}

int main(int argc, char** argv) {
  const int scale = argc > 1 ? atoi(argv[1]) : 1;
  if (scale < 1 || scale > 1000) return fail("scale must be 1 to 1000");
  const int m = BASE_M * scale, n = 144, k = 160;
  const size_t sa = sizeof(float) * m * k, sb = sizeof(float) * k * n, sc = sizeof(float) * m * n;

  float *a = (float*)malloc(sa), *b = (float*)malloc(sb), *c = (float*)malloc(sc);
  unsigned seed = 1;
  for (int i = 0; i < m * k; i++) a[i] = (float)(next(seed) % 17) - 8.0f;
  for (int i = 0; i < k * n; i++) b[i] = (float)(next(seed) % 17) - 8.0f;

  float *da, *db, *dc;
  CHECK(cudaMalloc(&da, sa));
  CHECK(cudaMalloc(&db, sb));
  CHECK(cudaMalloc(&dc, sc));
  CHECK(cudaMemcpy(da, a, sa, cudaMemcpyHostToDevice));
  CHECK(cudaMemcpy(db, b, sb, cudaMemcpyHostToDevice));
  matmul_tiled<<<dim3(n / TILE, m / TILE), dim3(TILE, TILE)>>>(da, db, dc, n, k);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(c, dc, sc, cudaMemcpyDeviceToHost));

  // Quadratic-time check that touches every element: C x == A (B x) for a random x > 0.
  double x[n], bx[k];
  for (int j = 0; j < n; j++) x[j] = 1 + next(seed);
  for (int i = 0; i < k; i++) {
    bx[i] = 0;
    for (int j = 0; j < n; j++) bx[i] += b[i * n + j] * x[j];
  }
  for (int i = 0; i < m; i++) {
    double want = 0, got = 0;
    for (int j = 0; j < k; j++) want += a[i * k + j] * bx[j];
    for (int j = 0; j < n; j++) got += c[i * n + j] * x[j];
    if (got != want) return fail("wrong product");
  }
  CHECK(cudaFree(da));
  CHECK(cudaFree(db));
  CHECK(cudaFree(dc));
  free(a);
  free(b);
  free(c);
  printf("PASS matmul_tiled m=%d n=%d k=%d\n", m, n, k);
  return 0;
}
