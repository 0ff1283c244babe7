// needs: cc 7.0 - shuffles, votes, match and __syncwarp, with full and partial masks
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
  static unsigned state = 0x825a7315u;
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

const unsigned Full = 0xffffffffu;
const int Threads = 64;

__global__ void collectives(const unsigned* in, unsigned* out) {
  __shared__ unsigned s[Threads];
  int t = threadIdx.x, lane = t % 32;
  unsigned x = in[t], sum = x, prefix = x & 0xff;
  out += t;
  for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(Full, sum, d);
  out[0 * Threads] = sum;
  for (int d = 1; d < 32; d *= 2) {
    unsigned below = __shfl_up_sync(Full, prefix, d);
    if (lane >= d) prefix += below;
  }
  out[1 * Threads] = prefix;
  out[2 * Threads] = __shfl_down_sync(Full, x, 3, 8);
  out[3 * Threads] = __shfl_sync(Full, x, x % 32);
  unsigned odd = __ballot_sync(Full, x & 1);
  out[4 * Threads] = odd;
  out[5 * Threads] = !!__any_sync(Full, t == 40) | !!__all_sync(Full, t < 50) << 1 |
                     !!__uni_sync(Full, t > 35) << 2;
  out[6 * Threads] = __match_any_sync(Full, x % 5);
  int same;
  unsigned group = __match_all_sync(Full, t / 48, &same);
  out[7 * Threads] = group ^ (same != 0);
  if (x & 1)
    out[8 * Threads] = __shfl_sync(odd, x, __ffs(odd) - 1);
  else
    out[8 * Threads] = __ballot_sync(~odd, x & 2);
  s[t] = x;
  for (int d = 1; d < 32; d *= 2) {
    __syncwarp();
    unsigned other = s[t ^ d];
    __syncwarp();
    s[t] = s[t] * 3 + other;
  }
  out[9 * Threads] = s[t];
}

int main() {
  const char* names[] = {"xor",   "up",        "down",      "index",     "ballot",
                         "votes", "match any", "match all", "divergent", "syncwarp"};
  std::vector<unsigned> host(Threads);
  for (auto& x : host) x = next_random();
  unsigned *in = upload(host), *out = zeros<unsigned>(10 * Threads);
  collectives<<<1, Threads>>>(in, out);
  for (int k = 0; k < 10; k++) report(names[k], out + k * Threads, Threads);
}
