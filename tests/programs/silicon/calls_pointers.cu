// needs: cc 2.0 - noinline calls, struct returns, recursion, function pointers, generic pointers to
// every space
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
  static unsigned state = 0x93727a74u;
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

struct Pair {
  int quotient;
  short remainder;
};

__device__ __noinline__ Pair divide(int a, int b) { return {a / b, (short)(a % b)}; }
__device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__device__ __noinline__ int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
__device__ __noinline__ int plus(int a, int b) { return a + b; }
__device__ __noinline__ int larger(int a, int b) { return a > b ? a : b; }

typedef int (*Operation)(int, int);
__device__ Operation operations[3] = {plus, larger, gcd};

__global__ void calls(const int* in, int* out) {
  int t = threadIdx.x;
  Pair p = divide(in[t] - 500, t % 7 + 1);
  out[t] = p.quotient * 100 + p.remainder;
  out[64 + t] = fibonacci(t % 9);
  out[128 + t] = operations[in[t] % 3](in[t], in[63 - t]);
}

__global__ void chosen_by_host(Operation op, const int* in, int* out) {
  out[threadIdx.x] = op(in[threadIdx.x], 360);
}

__device__ __noinline__ int sum_and_clear(int* p, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += p[i];
  p[1] = 0;
  return sum;
}

__global__ void generic(int* global, int* out) {
  __shared__ int shared[64 * 4];
  int local[4], t = threadIdx.x;
  for (int k = 0; k < 4; k++) {
    local[k] = t * k + 1;
    shared[4 * t + k] = 1000 + t - k;
  }
  int* p = t % 3 == 0 ? local : t % 3 == 1 ? shared + 4 * t : global + 4 * t;
  int sum = sum_and_clear(p, 2 + t % 3);
  out[t] = sum + 3 * local[1] + 5 * shared[4 * t + 1] + 7 * global[4 * t + 1];
}

int main() {
  std::vector<int> host(256);
  for (auto& x : host) x = next_random() % 1000 + 1;
  int *in = upload(host), *out = zeros<int>(192);
  calls<<<1, 64>>>(in, out);
  report("divide", out, 64);
  report("fibonacci", out + 64, 64);
  report("table", out + 128, 64);
  Operation op;
  CHECK(cudaMemcpyFromSymbol(&op, operations, sizeof op, 2 * sizeof op));
  chosen_by_host<<<1, 64>>>(op, in, out);
  report("pointer as parameter", out, 64);
  generic<<<1, 64>>>(in, out);
  report("generic", out, 64);
}
