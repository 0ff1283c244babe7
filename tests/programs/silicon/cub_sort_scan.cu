// needs: cc 7.0 - CUB block radix sort, block scan and block reduce, and a device-wide CUB scan
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_scan.cuh>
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

template <class T>
T* upload(const std::vector<T>& host) {
  T* p;
  CHECK(cudaMalloc(&p, host.size() * sizeof(T)));
  CHECK(cudaMemcpy(p, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  return p;
}

static unsigned next_random() {
  static unsigned state = 0x341603b0u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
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

const int Threads = 128, Items = 4;

__global__ void sort_and_scan(int* keys, int* sums, int* totals) {
  using Sort = cub::BlockRadixSort<int, Threads, Items>;
  using Scan = cub::BlockScan<int, Threads>;
  using Reduce = cub::BlockReduce<int, Threads>;
  __shared__ union {
    Sort::TempStorage sort;
    Scan::TempStorage scan;
    Reduce::TempStorage reduce;
  } temp;
  int base = (blockIdx.x * Threads + threadIdx.x) * Items, v[Items], prefix[Items];
  for (int k = 0; k < Items; k++) v[k] = keys[base + k];
  Sort(temp.sort).Sort(v);
  __syncthreads();
  Scan(temp.scan).ExclusiveSum(v, prefix);
  __syncthreads();
  int total = Reduce(temp.reduce).Sum(v);
  for (int k = 0; k < Items; k++) keys[base + k] = v[k], sums[base + k] = prefix[k];
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

int main() {
  const int n = 5000, sorted = 2 * Threads * Items;
  std::vector<int> host(n);
  for (auto& x : host) x = (int)(next_random() % 200001) - 100000;
  int *keys = upload(host), *sums = zeros<int>(n), *totals = zeros<int>(2);
  sort_and_scan<<<2, Threads>>>(keys, sums, totals);
  report("sorted", keys, sorted);
  report("block scan", sums, sorted);
  report("block totals", totals, 2);

  size_t bytes = 0;
  CHECK(cub::DeviceScan::InclusiveSum(nullptr, bytes, keys, sums, n));
  CHECK(cub::DeviceScan::InclusiveSum(zeros<char>(bytes), bytes, keys, sums, n));
  report("device scan", sums, n);
}
