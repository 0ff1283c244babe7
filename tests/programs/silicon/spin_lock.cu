// needs: cc 7.0 - lanes of one warp contend for a spin lock and wait on each other (independent
// thread scheduling)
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

template <class T>
T* upload(const std::vector<T>& host) {
  T* p;
  CHECK(cudaMalloc(&p, host.size() * sizeof(T)));
  CHECK(cudaMemcpy(p, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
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

__device__ void lock(int* mutex) {
  while (atomicCAS(mutex, 0, 1) != 0) {
  }
  __threadfence();
}

__device__ void unlock(int* mutex) {
  __threadfence();
  atomicExch(mutex, 0);
}

__global__ void global_lock(int* mutex, volatile unsigned* totals) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  lock(mutex);
  totals[0] = totals[0] + 1;
  totals[1] = totals[1] + id * id;
  totals[2] = totals[2] * (2 * id + 1);
  unlock(mutex);
}

// The lanes take turns from the highest to the lowest.
__global__ void take_turns(unsigned* out) {
  __shared__ volatile int turn;
  __shared__ volatile unsigned value;
  if (threadIdx.x == 0) turn = 31, value = 1;
  __syncthreads();
  while (turn != threadIdx.x) {
  }
  __threadfence_block();
  unsigned mine = value * 33 + threadIdx.x;
  value = mine;
  __threadfence_block();
  turn = (int)threadIdx.x - 1;
  out[threadIdx.x] = mine;
}

int main() {
  int* mutex = zeros<int>(1);
  unsigned *totals = upload(std::vector<unsigned>{0, 0, 1}), *out = zeros<unsigned>(32);
  global_lock<<<2, 32>>>(mutex, totals);
  report("totals", totals, 3);
  report("mutex", mutex, 1);
  take_turns<<<1, 32>>>(out);
  report("turns", out, 32);
}
