// needs: cc 1.0 - __constant__ and __device__ symbols with initialisers, symbol copies,
// struct-by-value parameters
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
  static unsigned state = 0x9764561au;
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

struct Affine {
  char shift;
  short bias;
  int scale[3];
  long long wide;
  float gain;
};

__constant__ int taps[5] = {1, -4, 6, -4, 1};
__constant__ unsigned char lookup[64];
__constant__ Affine preset = {3, -77, {2, 3, 5}, 0x123456789abLL, 0.5f};
__device__ int launches = 40;
__device__ short history[8] = {-1, 2, -3};
__device__ float cleared[4];

__device__ long long apply(const Affine& f, int x, int k) {
  return ((x * f.scale[k] + f.bias) >> f.shift) + f.wide + (int)__fmul_rn(f.gain, (float)x);
}

__global__ void filter(char tag, Affine f, const int* in, short extra, long long* out) {
  int t = threadIdx.x, sum = 0;
  for (int k = 0; k < 5; k++) sum += taps[k] * in[t + k];
  sum += lookup[in[t] & 63] + history[t & 7];
  out[t] = apply(f, sum, t % 3) - apply(preset, sum, (t + 1) % 3) + tag * extra;
}

__global__ void note(int slot) {
  history[slot] = (short)(++launches * 1000);
  cleared[slot & 3] += 1.5f;
}

int main() {
  std::vector<int> host(100);
  for (auto& x : host) x = next_random() % 5000;
  int* in = upload(host);
  long long* out = zeros<long long>(96);
  unsigned char table[64];
  for (auto& x : table) x = (unsigned char)next_random();
  CHECK(cudaMemcpyToSymbol(lookup, table, sizeof table));

  Affine f = {2, 300, {-7, 11, 13}, -5000000000LL, -1.25f};
  filter<<<1, 96>>>('x', f, in, -9, out);
  report("first", out, 96);

  int middle = 100;
  CHECK(cudaMemcpyToSymbol(taps, &middle, sizeof middle, 2 * sizeof(int)));
  note<<<1, 1>>>(5);
  note<<<1, 1>>>(1);
  filter<<<1, 96>>>('y', f, in, 1234, out);
  report("second", out, 96);

  int count;
  size_t size;
  void* address;
  CHECK(cudaMemcpyFromSymbol(&count, launches, sizeof count));
  CHECK(cudaGetSymbolSize(&size, history));
  printf("launches=%d sizeof history=%zu\n", count, size);
  CHECK(cudaGetSymbolAddress(&address, history));
  report("history", (short*)address, 8);
  CHECK(cudaGetSymbolAddress(&address, cleared));
  report("cleared", (float*)address, 4);
}
