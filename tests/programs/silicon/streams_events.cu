// needs: cc 1.0 - streams, events, cross-stream waits, pinned host memory, asynchronous copies and
// fills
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

static unsigned next_random() {
  static unsigned state = 0x52042c23u;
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

__global__ void step(unsigned* v, unsigned k) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  v[i] = v[i] * k + i;
}

__global__ void combine(const unsigned* a, const unsigned* b, unsigned* c) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  c[i] += a[i] ^ b[511 - i];
}

int main() {
  const int n = 512, bytes = n * sizeof(unsigned);
  unsigned *host, *a = zeros<unsigned>(n), *b = zeros<unsigned>(n), *c = zeros<unsigned>(n);
  CHECK(cudaMallocHost(&host, 3 * bytes));
  for (int i = 0; i < 2 * n; i++) host[i] = next_random();
  cudaStream_t s[3];
  cudaEvent_t start, ready[2], stop;
  for (auto& x : s) CHECK(cudaStreamCreate(&x));
  for (auto& x : ready) CHECK(cudaEventCreateWithFlags(&x, cudaEventDisableTiming));
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));

  CHECK(cudaEventRecord(start, s[2]));
  CHECK(cudaMemsetAsync(c, 0x11, bytes, s[2]));
  for (int k = 0; k < 2; k++) {
    unsigned* v = k ? b : a;
    CHECK(cudaMemcpyAsync(v, host + k * n, bytes, cudaMemcpyHostToDevice, s[k]));
    for (int r = 0; r < 3; r++) step<<<4, 128, 0, s[k]>>>(v, 3 + 2 * r + 10 * k);
    CHECK(cudaEventRecord(ready[k], s[k]));
    CHECK(cudaStreamWaitEvent(s[2], ready[k], 0));
  }
  combine<<<2, 256, 0, s[2]>>>(a, b, c);
  CHECK(cudaMemcpyAsync(host + 2 * n, c, bytes, cudaMemcpyDeviceToHost, s[2]));
  CHECK(cudaEventRecord(stop, s[2]));
  CHECK(cudaEventSynchronize(stop));
  show("combined", host + 2 * n, n);

  float ms = -1;
  CHECK(cudaEventElapsedTime(&ms, start, stop));
  printf("elapsed time is positive: %d\n", ms > 0);
  CHECK(cudaDeviceSynchronize());
  printf("event: %s, stream: %s\n", cudaGetErrorName(cudaEventQuery(ready[0])),
         cudaGetErrorName(cudaStreamQuery(s[1])));
  CHECK(cudaMemcpy(a, b + n / 2, bytes / 2, cudaMemcpyDeviceToDevice));
  report("a", a, n);
  for (auto x : s) CHECK(cudaStreamDestroy(x));
  for (auto x : {start, ready[0], ready[1], stop}) CHECK(cudaEventDestroy(x));
  CHECK(cudaFreeHost(host));
}
