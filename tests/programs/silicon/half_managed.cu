// needs: cc 7.0 - half and half2 arithmetic and conversions, managed memory, a __managed__ symbol
#include <cuda_fp16.h>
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

static unsigned next_random() {
  static unsigned state = 0x3fe9274du;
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

__managed__ int below = 1000;

// The _rn intrinsics are never contracted into a fused multiply-add.
__global__ void scalar(const float* in, __half* h, float* out) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  __half a = __float2half_rn(in[t]), b = __float2half_rz(in[127 - t]);
  h[t] = __hfma(a, b, __hsub_rn(__hmul_rn(a, a), b));
  out[t] = __half2float(__hadd_rn(a, __int2half_rn(t))) + (float)__half2int_rd(b);
  if (__hlt(a, b)) atomicAdd(&below, 1);
}

__global__ void packed(__half2* h) {
  __half2 v = h[threadIdx.x], scale = __floats2half2_rn(0.001f, -0.3f);
  v = __hfma2(v, scale, __lowhigh2highlow(__hmul2_rn(v, scale)));
  h[threadIdx.x] = __hadd2_rn(v, __hgt2(v, scale));
}

int main() {
  const int n = 128;
  float *in, *out;
  __half* h;
  CHECK(cudaMallocManaged(&in, n * sizeof(float)));
  CHECK(cudaMallocManaged(&out, n * sizeof(float)));
  CHECK(cudaMallocManaged(&h, n * sizeof(__half)));
  for (int i = 0; i < n; i++)
    in[i] = (float)((int)(next_random() % 200001) - 100000) / (float)(1024 << i % 16);
  for (int pass = 0; pass < 2; pass++) {
    scalar<<<2, 64>>>(in, h, out);
    CHECK(cudaDeviceSynchronize());
    show("half", (unsigned short*)h, n);
    show("float", out, n);
    packed<<<1, n / 2>>>((__half2*)h);
    CHECK(cudaDeviceSynchronize());
    show("half2", (unsigned*)h, n / 2);
    printf("below=%d\n", below);
    below = -below;
    for (int i = 0; i < n; i++) in[i] = out[i] / 8;
  }
  CHECK(cudaFree(in));
  CHECK(cudaFree(out));
  CHECK(cudaFree(h));
}
