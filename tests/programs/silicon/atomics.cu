// needs: cc 2.0 - global and shared atomics: add, sub, min, max, inc, dec, logic, exchange, CAS,
// 64-bit, float add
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

static unsigned next_random() {
  static unsigned state = 0x32eaf0f7u;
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

typedef unsigned long long u64;

__device__ void multiply(unsigned* p, unsigned factor) {
  unsigned seen = *(volatile unsigned*)p, expected;
  do {
    expected = seen;
    seen = atomicCAS(p, expected, expected * factor);
  } while (seen != expected);
}

// Every result is independent of the order in which threads arrive.
__device__ void update(unsigned* w, u64* d, float* f, unsigned x) {
  atomicAdd(&w[0], x);
  atomicSub(&w[1], x & 0xff);
  atomicMin((int*)&w[2], (int)x);
  atomicMax(&w[3], x);
  atomicInc(&w[4], 36);
  atomicDec(&w[5], 50);
  atomicOr(&w[6], 1u << x % 29);
  atomicXor(&w[7], x);
  atomicAnd(&w[8], ~(1u << x % 23));
  if (x % 16 == 0) multiply(&w[9], x | 1);
  atomicAdd(&d[0], (u64)x << 9);
  atomicAdd(f, (float)(x & 63) * 0.25f);
}

__global__ void in_global(const unsigned* in, unsigned* w, u64* d, float* f) {
  unsigned x = in[blockIdx.x * blockDim.x + threadIdx.x];
  update(w, d, f, x);
  atomicAdd(&d[1], atomicExch(&d[2], (u64)x << 20));  // d[1] + d[2] is the sum of all values
  if (atomicCAS(&d[3], 0ull, 0x123456789abcdefull) == 0) atomicAdd(&w[10], 1);
}

__global__ void fold(u64* d) { d[1] += atomicExch(&d[2], 0ull); }

__global__ void in_shared(const unsigned* in, unsigned* w, u64* d, float* f, unsigned* histogram) {
  __shared__ unsigned sw[10], bins[16];
  __shared__ u64 sd;
  __shared__ float sf;
  int t = threadIdx.x;
  if (t < 10) sw[t] = t == 8 ? ~0u : t == 9;
  if (t < 16) bins[t] = 0;
  if (t == 0) sd = 0, sf = 0;
  __syncthreads();
  unsigned x = in[blockIdx.x * blockDim.x + t];
  update(sw, &sd, &sf, x);
  atomicAdd(&bins[x >> 28], 1);
  __syncthreads();
  if (t < 10) w[blockIdx.x * 10 + t] = sw[t];
  if (t < 16) atomicAdd(&histogram[t], bins[t]);
  if (t == 0) d[blockIdx.x] = sd, f[blockIdx.x] = sf;
}

int main() {
  std::vector<unsigned> host(256), start(20);
  for (auto& x : host) x = next_random();
  start[8] = ~0u;
  start[9] = 1;
  unsigned *in = upload(host), *w = upload(start), *histogram = zeros<unsigned>(16);
  u64* d = zeros<u64>(4);
  float* f = zeros<float>(2);
  in_global<<<4, 64>>>(in, w, d, f);
  fold<<<1, 1>>>(d);
  report("global words 0-7", w, 8);
  report("global words 8-10", w + 8, 3);
  report("global 64-bit", d, 4);
  report("global float", f, 1);
  in_shared<<<2, 64>>>(in, w, d, f, histogram);
  report("shared words", w, 20);
  report("shared 64-bit", d, 2);
  report("shared float", f, 2);
  report("histogram", histogram, 16);
}
