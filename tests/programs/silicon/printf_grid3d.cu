// needs: cc 2.0 - device printf, 3-D grids, __syncthreads_count/and/or, double precision
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define CHECK(call)                                        \
  do {                                                     \
    cudaError_t status = (call);                           \
    if (status != cudaSuccess) {                           \
      printf("%s: %s\n", #call, cudaGetErrorName(status)); \
      exit(1);                                             \
    }                                                      \
  } while (0)

template <class T>
T* zeros(int n) {
  T* p;
  CHECK(cudaMalloc(&p, n * sizeof(T)));
  CHECK(cudaMemset(p, 0, n * sizeof(T)));
  return p;
}

// Prints an FNV-1a hash of the array and the bits of up to eight evenly spaced elements.
template <class T>
void show(const char* name, const T* host, int n) {
  unsigned hash = 2166136261u;
  for (size_t i = 0; i < n * sizeof(T); i++)
    hash = (hash ^ ((const unsigned char*)host)[i]) * 16777619u;
  printf("%s: n=%d hash=%08x", name, n, hash);
  for (int k = 0, samples = n < 8 ? n : 8; k < samples; k++) {
    int i = samples > 1 ? k * (n - 1) / (samples - 1) : 0;
    unsigned long long bits = 0;
    memcpy(&bits, &host[i], sizeof(T));
    printf(" [%d]=%llx", i, bits);
  }
  printf("\n");
}

template <class T>
void report(const char* name, const T* device, int n) {
  CHECK(cudaGetLastError());
  std::vector<T> host(n);
  CHECK(cudaMemcpy(host.data(), device, n * sizeof(T), cudaMemcpyDeviceToHost));
  show(name, host.data(), n);
}

__global__ void census(int* counts, double* values) {
  int b = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  int multiples = __syncthreads_count(t % (b + 1) == 0);
  int all = __syncthreads_and(t != 7 * b) != 0;
  int any = __syncthreads_or(t == 10 * b) != 0;
  if (t == 0) counts[b] = multiples << 8 | all << 4 | any;

  double target = 2 + t + 60 * b, x = target;
  for (int i = 0; i < 8; i++) x = __dmul_rn(0.5, __dadd_rn(x, target / x));
  values[b * 60 + t] = fma(x, 1e-3, sqrt(target));
}

// One thread prints between barriers, which fixes the order of the lines.
__global__ void speak(const int* counts, const double* values) {
  for (int turn = 0; turn < 12; turn++) {
    if (threadIdx.x == turn * 5)
      printf("thread %2d: block %u count=%d flags=%02x %s %c value=%.12f float=%g wide=%lld\n",
             threadIdx.x, turn, counts[turn] >> 8, counts[turn] & 0xff, turn & 1 ? "odd" : "even",
             'a' + turn, values[turn * 61], (float)values[turn], -3000000000LL * turn);
    __syncthreads();
  }
}

__global__ void last_block() {
  if (blockIdx.x == gridDim.x - 1 && blockIdx.y == gridDim.y - 1 && blockIdx.z == gridDim.z - 1)
    printf("last block is (%d,%d,%d)\n", blockIdx.x, blockIdx.y, blockIdx.z);
}

int main() {
  int* counts = zeros<int>(12);
  double* values = zeros<double>(720);
  census<<<dim3(2, 3, 2), dim3(5, 4, 3)>>>(counts, values);
  report("counts", counts, 12);
  report("values", values, 720);
  speak<<<1, 64>>>(counts, values);
  CHECK(cudaDeviceSynchronize());
  printf("host line between kernels\n");
  last_block<<<dim3(2, 3, 4), 1>>>();
  CHECK(cudaDeviceSynchronize());
}
