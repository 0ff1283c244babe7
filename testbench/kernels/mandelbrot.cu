// Arithmetic and divergence: Mandelbrot escape counts, one pixel per thread.
// Fixed point (12 fraction bits) keeps the answer exact whether or not a machine fuses
// multiply-add. Usage: mandelbrot [scale]   (the row count is proportional to scale)
#include <cuda_runtime.h>
#include <cstdio>
#include <cstdlib>

#ifndef BASE_ROWS
#define BASE_ROWS 128
#endif
#define COLS 192
#define LIMIT 128
#define ONE 4096

__host__ __device__ inline int escape(int col, int row, int dx, int dy) {
  const int cr = -2 * ONE + ((col * dx) >> 12), ci = -5 * ONE / 4 + ((row * dy) >> 12);
  int zr = 0, zi = 0, i = 0;
  for (; i < LIMIT; i++) {
    const int rr = (zr * zr) >> 12, ii = (zi * zi) >> 12;
    if (rr + ii > 4 * ONE) break;
    zi = ((zr * zi) >> 11) + ci;
    zr = rr - ii + cr;
  }
  return i;
}

__global__ void mandelbrot(int* out, int dx, int dy) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  out[row * COLS + col] = escape(col, row, dx, dy);
}

static int fail(const char* why) {
  printf("FAIL mandelbrot: %s\n", why);
  return 1;
}
#define CHECK(call)                                \
  do {                                             \
    if ((call) != cudaSuccess) return fail(#call); \
  } while (0)

int main(int argc, char** argv) {
  const int scale = argc > 1 ? atoi(argv[1]) : 1;
  if (scale < 1 || scale > 1000) return fail("scale must be 1 to 1000");
  const int rows = BASE_ROWS * scale;
  const int dx = 3 * ONE * ONE / COLS, dy = 5 * ONE / 2 * ONE / rows;
  const size_t bytes = sizeof(int) * rows * COLS;

  int *out = (int*)malloc(bytes), *dout;
  CHECK(cudaMalloc(&dout, bytes));
  mandelbrot<<<dim3(COLS / 16, rows / 8), dim3(16, 8)>>>(dout, dx, dy);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(out, dout, bytes, cudaMemcpyDeviceToHost));

  for (int row = 0; row < rows; row++)
    for (int col = 0; col < COLS; col++)
      if (out[row * COLS + col] != escape(col, row, dx, dy)) return fail("wrong count");
  CHECK(cudaFree(dout));
  free(out);
  printf("PASS mandelbrot %dx%d\n", COLS, rows);
  return 0;
}
