// needs: cc 1.0 - partial warps (40 and 8 threads a block), 3-D blocks, local arrays, 8- and 16-bit
// types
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
  static unsigned state = 0x7bfa962fu;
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

__global__ void reverse_bytes(const signed char* in, short* out) {
  __shared__ signed char s[40];
  int base = blockIdx.x * blockDim.x, t = threadIdx.x;
  s[t] = in[base + t];
  __syncthreads();
  out[base + t] = (short)(s[blockDim.x - 1 - t] * 129 + (unsigned char)s[t]);
}

__global__ void sort_private(const short* in, unsigned char* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  short v[12];
  for (int k = 0; k < 12; k++) v[k] = in[(i * 7 + k * 13) % 120];
#pragma unroll 1
  for (int k = 1; k < 12; k++) {
    short x = v[k];
    int j = k;
    for (; j > 0 && v[j - 1] > x; j--) v[j] = v[j - 1];
    v[j] = x;
  }
  out[i] = (unsigned char)((v[i % 12] >> 5) + (unsigned short)v[0] / 300);
}

__global__ void coordinates(unsigned* out) {
  int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  int b = blockIdx.y * gridDim.x + blockIdx.x;
  out[b * blockDim.x * blockDim.y * blockDim.z + t] =
      blockIdx.y << 16 | blockIdx.x << 12 | threadIdx.z << 8 | threadIdx.y << 4 | threadIdx.x;
}

int main() {
  std::vector<signed char> host(120);
  for (auto& x : host) x = (signed char)next_random();
  signed char* in = upload(host);
  short* shorts = zeros<short>(128);
  unsigned char* bytes = zeros<unsigned char>(128);
  unsigned* ids = zeros<unsigned>(256);
  for (int threads : {40, 8}) {
    printf("%d threads a block\n", threads);
    reverse_bytes<<<120 / threads, threads>>>(in, shorts);
    report("reverse", shorts, 128);
    sort_private<<<120 / threads, threads>>>(shorts, bytes);
    report("sort", bytes, 128);
  }
  coordinates<<<dim3(3, 2), dim3(5, 4, 2)>>>(ids);
  report("5x4x2", ids, 256);
  coordinates<<<dim3(2, 5), dim3(2, 2, 2)>>>(ids);
  report("2x2x2", ids, 256);
}
