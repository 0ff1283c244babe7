// needs: cc 1.0 - barriers in loops, warps that exit while others still use the barrier, static
// shared memory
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
  static unsigned state = 0xf205fd13u;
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

__global__ void shrinking_sum(const int* in, int* out) {
  __shared__ int s[256];
  int t = threadIdx.x;
  s[t] = in[blockIdx.x * 256 + t];
  for (int live = 128; live > 0; live >>= 1) {
    __syncthreads();
    if (t >= live && t >= 32) return;  // whole warps leave; the first stays to the end
    if (t < live) s[t] += s[t + live];
  }
  if (t == 0) out[blockIdx.x] = s[0];
}

__global__ void scan(const int* in, int* out) {
  __shared__ int s[2][256];
  int t = threadIdx.x, from = 0;
  s[0][t] = in[blockIdx.x * 256 + t];
  __syncthreads();
  for (int d = 1; d < blockDim.x; d *= 2, from ^= 1) {
    s[from ^ 1][t] = s[from][t] + (t >= d ? s[from][t - d] : 0);
    __syncthreads();
  }
  out[blockIdx.x * 256 + t] = s[from][t];
}

// Warp w takes part in 2 * (w + 1) rounds.
__global__ void staggered(const int* in, unsigned* out) {
  __shared__ unsigned s[128];
  int t = threadIdx.x;
  unsigned v = in[t];
  for (int round = 0; round < 2 * (t / 32 + 1); round++) {
    s[t] = v;
    __syncthreads();
    v = v * 5 + s[(t + 37 + round) % 128];
    __syncthreads();
  }
  out[t] = v;
}

int main() {
  std::vector<int> host(1024);
  for (auto& x : host) x = (int)(next_random() % 2001) - 1000;
  int *in = upload(host), *out = zeros<int>(1024);
  unsigned* mixed = zeros<unsigned>(128);
  shrinking_sum<<<4, 256>>>(in, out);
  report("sums", out, 4);
  scan<<<4, 256>>>(in, out);
  report("scan", out, 1024);
  staggered<<<1, 128>>>(in, mixed);
  report("staggered", mixed, 128);
}
