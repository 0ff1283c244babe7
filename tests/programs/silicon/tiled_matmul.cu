// needs: cc 1.0 - templates, dynamic shared memory, vector loads and stores, 2-D pitched
// allocations and copies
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
  static unsigned state = 0x89354e52u;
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
__device__ T* row(T* base, size_t pitch, int y) {
  return (T*)((char*)base + y * pitch);
}

// Every product and sum is a small integer, so the float results are exact.
template <class T, int Tile>
__global__ void matmul(T* a, T* b, T* c, size_t pitch, int n) {
  extern __shared__ int4 storage[];
  T *sa = (T*)storage, *sb = sa + Tile * Tile, sum = 0;
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * Tile + tx, y = blockIdx.y * Tile + ty;
  for (int k0 = 0; k0 < n; k0 += Tile) {
    sa[ty * Tile + tx] = y < n && k0 + tx < n ? row(a, pitch, y)[k0 + tx] : 0;
    sb[ty * Tile + tx] = x < n && k0 + ty < n ? row(b, pitch, k0 + ty)[x] : 0;
    __syncthreads();
    for (int k = 0; k < Tile; k++) sum += sa[ty * Tile + k] * sb[k * Tile + tx];
    __syncthreads();
  }
  if (x < n && y < n) row(c, pitch, y)[x] = sum;
}

template <class V>
__global__ void rotate(V* m, size_t pitch) {
  V* p = row(m, pitch, blockIdx.x) + threadIdx.x;
  V v = *p;
  *p = V{v.y, v.z + 1, v.w, v.x - v.y};
}

template <class T, class V, int Tile>
void run(const char* name, int n) {
  std::vector<T> host(n * n);
  size_t pitch, bytes = n * sizeof(T);
  T* m[3];
  for (auto& p : m) {
    for (auto& x : host) x = (T)((int)(next_random() % 19) - 9);
    CHECK(cudaMallocPitch(&p, &pitch, bytes, n));
    CHECK(cudaMemcpy2D(p, pitch, host.data(), bytes, bytes, n, cudaMemcpyHostToDevice));
  }
  int tiles = (n + Tile - 1) / Tile;
  matmul<T, Tile><<<dim3(tiles, tiles), dim3(Tile, Tile), 2 * Tile * Tile * sizeof(T)>>>(
      m[0], m[1], m[2], pitch, n);
  rotate<<<n, n / 4>>>((V*)m[2], pitch);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy2D(host.data(), bytes, m[2], pitch, bytes, n, cudaMemcpyDeviceToHost));
  show(name, host.data(), n * n);
  for (auto p : m) CHECK(cudaFree(p));
}

int main() {
  run<float, float4, 16>("float 40x40", 40);
  run<int, int4, 8>("int 28x28", 28);
}
