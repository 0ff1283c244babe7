// needs: cc 1.0 - nested divergence with break, continue and early return; dense and sparse switch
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
  static unsigned state = 0x28b64be9u;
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

__global__ void collatz(const unsigned* in, unsigned* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned x = in[i] % 200 + 1, steps = 0;
  while (x != 1) {
    if (x & 1) {
      x = 3 * x + 1;
      if (x > 3000) break;
    } else {
      x >>= 1;
    }
    steps++;
  }
  out[i] = steps << 16 | x;
}

__global__ void nested(const unsigned* in, unsigned* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned x = in[i], acc = i;
  for (int a = 0; a < (int)(x & 7); a++) {
    if ((x >> (a + 3)) & 1) continue;
    for (int b = 0; b < 6; b++) {
      unsigned k = (x >> (2 * b + a)) & 7;
      if (k == 0) break;
      if (k == 1) continue;
      if (k == 7 && a > 3) {
        out[i] = ~acc;
        return;
      }
      acc = k & 1 ? acc * 31 + b : acc ^ (x >> k);
    }
    acc += 1000;
  }
  out[i] = acc;
}

__global__ void switches(const unsigned* in, unsigned* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned x = in[i], acc = 1;
  for (int r = 0; r < 6; r++, x >>= 4) {
    switch (x & 15) {
      case 0:
        acc += 17;
        break;
      case 1:
        acc *= 3;  // falls through
      case 2:
        acc ^= 0x5a5a;
        break;
      case 3:
        acc = acc << 3 | acc >> 29;
        break;
      case 4:
        continue;
      case 5:
        acc -= i;
        break;
      case 6:
      case 7:
        acc = ~acc;
        break;
      case 8:
        acc += in[(i + r) % n];
        break;
      case 9:
        acc /= 7;
        break;
      default:
        acc += x;
    }
    switch (acc % 1000) {
      case 1:
        acc += 5;
        break;
      case 18:
        acc *= 9;
        break;
      case 294:
        acc >>= 1;
        break;
      case 999:
        acc = 0;
        break;
    }
  }
  out[i] = acc;
}

int main() {
  const int n = 250;
  std::vector<unsigned> host(n);
  for (auto& x : host) x = next_random();
  unsigned *in = upload(host), *out = zeros<unsigned>(n);
  collatz<<<4, 64>>>(in, out, n);
  report("collatz", out, n);
  nested<<<3, 96>>>(in, out, n);
  report("nested", out, n);
  switches<<<2, 128>>>(in, out, n);
  report("switches", out, n);
}
