// Each thread sums a row of its own, as in k-means or a sparse product with a thread for each row.
// A warp uses 32 lines 32 times each, but all of an SM's warps together want far more than its L1.
#include <cstdio>
#include <vector>

constexpr int kRows = 15 * 1024;
constexpr int kColumns = 64;

__global__ void row_sums(const int* matrix, int* sums, int columns) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
#pragma unroll 1
  for (int column = 0; column < columns; ++column) sum += matrix[row * columns + column];
  sums[row] = sum;
}

int main() {
  std::vector<int> matrix(kRows * kColumns), expected(kRows), sums(kRows);
  for (int i = 0; i < kRows * kColumns; ++i) expected[i / kColumns] += matrix[i] = i % 1009;

  int *device_matrix, *device_sums;
  cudaMalloc(&device_matrix, matrix.size() * sizeof(int));
  cudaMalloc(&device_sums, sums.size() * sizeof(int));
  cudaMemcpy(device_matrix, matrix.data(), matrix.size() * sizeof(int), cudaMemcpyHostToDevice);
  row_sums<<<kRows / 256, 256>>>(device_matrix, device_sums, kColumns);
  cudaMemcpy(sums.data(), device_sums, sums.size() * sizeof(int), cudaMemcpyDeviceToHost);

  std::puts(sums == expected ? "PASS" : "FAIL");
  return sums == expected ? 0 : 1;
}
