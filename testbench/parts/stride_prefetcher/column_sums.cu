// Each thread sums a column of a tall matrix. There are too few warps to hide the latency of
// memory, and the line after a warp's own is another SM's.
#include <cstdio>
#include <vector>

constexpr int kColumns = 480;
constexpr int kRows = 512;

__global__ void column_sums(const int* matrix, int* sums, int rows) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
#pragma unroll 1
  for (int row = 0; row < rows; ++row) sum += matrix[row * kColumns + column];
  sums[column] = sum;
}

int main() {
  std::vector<int> matrix(kRows * kColumns), expected(kColumns), sums(kColumns);
  for (int i = 0; i < kRows * kColumns; ++i) expected[i % kColumns] += matrix[i] = i % 1009;

  int *device_matrix, *device_sums;
  cudaMalloc(&device_matrix, matrix.size() * sizeof(int));
  cudaMalloc(&device_sums, sums.size() * sizeof(int));
  cudaMemcpy(device_matrix, matrix.data(), matrix.size() * sizeof(int), cudaMemcpyHostToDevice);
  column_sums<<<kColumns / 32, 32>>>(device_matrix, device_sums, kRows);
  cudaMemcpy(sums.data(), device_sums, sums.size() * sizeof(int), cudaMemcpyDeviceToHost);

  std::puts(sums == expected ? "PASS" : "FAIL");
  return sums == expected ? 0 : 1;
}
