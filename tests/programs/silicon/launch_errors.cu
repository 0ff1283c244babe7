// needs: cc 1.0 - runtime error codes for bad launches and bad arguments, and recovery from them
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

__global__ void mark(int* out, int value) { out[threadIdx.x] += value; }

__device__ int symbol[4];

static void print(const char* what, cudaError_t e) {
  printf("%s: %d %s\n", what, (int)e, cudaGetErrorName(e));
}

int main() {
  int *out = zeros<int>(32), host[8] = {};
  mark<<<1, 4096>>>(out, 1);
  print("4096 threads, peek", cudaPeekAtLastError());
  print("4096 threads, get", cudaGetLastError());
  print("4096 threads, get again", cudaGetLastError());
  mark<<<0, 32>>>(out, 2);
  print("empty grid", cudaGetLastError());
  mark<<<1, 0>>>(out, 4);
  print("empty block", cudaGetLastError());
  mark<<<1, dim3(1, 1, 65)>>>(out, 8);
  print("block depth 65", cudaGetLastError());
  mark<<<dim3(1, 65536), 32>>>(out, 16);
  print("grid height 65536", cudaGetLastError());
  mark<<<1, 32, 1 << 20>>>(out, 32);
  print("1 MiB of shared memory", cudaGetLastError());
  print("synchronize", cudaDeviceSynchronize());

  void* huge;
  print("malloc of 1 PiB", cudaMalloc(&huge, 1ull << 50));
  print("device 99", cudaSetDevice(99));
  print("bad copy kind", cudaMemcpy(host, out, 4, (cudaMemcpyKind)17));
  print("copy past a symbol", cudaMemcpyToSymbol(symbol, host, sizeof host));
  print("pitch below width", cudaMemcpy2D(out, 4, host, 8, 8, 2, cudaMemcpyHostToDevice));
  print("free of null", cudaFree(nullptr));
  print("last error", cudaGetLastError());

  mark<<<1, 32>>>(out, 64);
  report("only the good launch ran", out, 32);
}
