// What the programs of this folder share: random matrices of any type, printing and checking on the
// host, and wrappers round the PTX that several of them use.
#pragma once
#include <cuda.h>
#include <cuda_runtime.h>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

using std::vector;

#define CHECK(call)                                        \
  do {                                                     \
    const cudaError_t status = (call);                     \
    if (status != cudaSuccess) {                           \
      printf("%s: %s\n", #call, cudaGetErrorName(status)); \
      exit(1);                                             \
    }                                                      \
  } while (0)

inline unsigned next_random() {
  static uint64_t state = 18;
  state = state * 6364136223846793005ull + 1442695040888963407ull;
  return state >> 32;
}

template <class T>
vector<T> random_bits(int n) {
  vector<T> values(n);
  for (T& x : values) x = (T)next_random();
  return values;
}

template <class T>
T* upload(const vector<T>& host) {
  T* device;
  CHECK(cudaMalloc(&device, host.size() * sizeof(T)));
  CHECK(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <class T>
T* zeros(int n) {
  return upload(vector<T>(n));
}

// Downloads an array, and prints its FNV-1a hash and its first and last four bytes.
template <class T>
vector<T> report(const char* name, const T* device, int n) {
  CHECK(cudaGetLastError());
  vector<T> host(n);
  const size_t size = n * sizeof(T);
  CHECK(cudaMemcpy(host.data(), device, size, cudaMemcpyDeviceToHost));
  const uint8_t* bytes = (const uint8_t*)host.data();
  unsigned hash = 2166136261u, first, last;
  for (size_t i = 0; i < size; i++) hash = (hash ^ bytes[i]) * 16777619u;
  memcpy(&first, bytes, 4);
  memcpy(&last, bytes + size - 4, 4);
  printf("%s: bytes=%zu hash=%08x first=%08x last=%08x\n", name, size, hash, first, last);
  return host;
}

template <class F>
void check_each(int n, F is_right) {
  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += !is_right(i);
  printf("  wrong: %d\n", wrong);
}

// Matrices

// An integer type has no exponent.
struct Type {
  int bits, exponent_bits;
  bool is_signed = true;
};
inline constexpr Type kF64{64, 11}, kF32{32, 8}, kF16{16, 5}, kBf16{16, 8}, kE4m3{8, 4},
    kE5m2{8, 5}, kS32{32, 0}, kS8{8, 0}, kS4{4, 0}, kU8{8, 0, false}, kU4{4, 0, false},
    kB1{1, 0, false};

// Row-major and packed. The B of a product is kept as N x K.
struct Matrix {
  Type type;
  int rows, columns;
  vector<uint8_t> bytes = vector<uint8_t>(rows * row_bytes());

  int row_bytes() const { return columns * type.bits / 8; }

  uint64_t bits(int row, int column) const {
    const int at = (row * columns + column) * type.bits;
    uint64_t x = 0;
    memcpy(&x, &bytes[at / 8], (type.bits + 7) / 8);
    return x >> at % 8 & ~0ull >> (64 - type.bits);
  }

  // Only for types of whole bytes.
  void set(int row, int column, uint64_t x) {
    memcpy(&bytes[(row * columns + column) * type.bits / 8], &x, type.bits / 8);
  }

  double operator()(int row, int column) const {
    const uint64_t x = bits(row, column);
    const bool negative = type.is_signed && x >> (type.bits - 1);
    if (!type.exponent_bits) return x - (negative ? std::ldexp(1, type.bits) : 0);
    const int places = type.bits - 1 - type.exponent_bits, top = (1 << type.exponent_bits) - 1;
    const int exponent = x >> places & top;
    const double significand = (exponent > 0) + std::ldexp(x & ((1ull << places) - 1), -places);
    return std::ldexp(negative ? -significand : significand, std::max(exponent, 1) - top / 2);
  }

  Matrix transposed() const {
    Matrix result{type, columns, rows};
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < columns; j++) result.set(j, i, bits(i, j));
    return result;
  }
};

// Floats lie in the six binades below 2. A quarter of 32-bit integers are about to overflow.
inline Matrix random_matrix(Type type, int rows, int columns) {
  Matrix m{type, rows, columns};
  m.bytes = random_bits<uint8_t>(m.bytes.size());
  const int places = type.bits - 1 - type.exponent_bits;
  for (int i = 0; i < rows * columns; i++) {
    if (type.exponent_bits) {
      const uint64_t top = (1 << type.exponent_bits) - 1;
      m.set(0, i, (m.bits(0, i) & ~(top << places)) | (top / 2 - next_random() % 6) << places);
    } else if (type.bits == 32 && next_random() % 4 == 0) {
      m.set(0, i, 0x80000000u - 256 + next_random() % 512);
    }
  }
  return m;
}

inline Matrix report_matrix(const char* name, const void* device, Type type, int rows,
                            int columns) {
  return {type, rows, columns,
          report(name, (const uint8_t*)device, rows * columns * type.bits / 8)};
}

// Checks d = c + sign * a * b', relative to the sum of the terms' magnitudes. An integer sum that
// may overflow on the way is free to wrap or to saturate: the recorded hash tells which.
inline void check_product(const Matrix& d, const Matrix& a, const Matrix& b, const Matrix& c,
                          double tolerance, int sign = 1) {
  check_each(d.rows * d.columns, [&](int at) {
    const int i = at / d.columns, j = at % d.columns;
    double want = c(i, j), terms = 0;
    for (int k = 0; k < a.columns; k++) {
      want += sign * a(i, k) * b(j, k);
      terms += std::fabs(a(i, k) * b(j, k));
    }
    const double error = std::fabs(d(i, j) - want), size = terms + std::fabs(c(i, j));
    if (d.type.exponent_bits) return error <= tolerance * size;
    return d.bits(i, j) == (uint32_t)(int64_t)want || (size > INT32_MAX && error <= terms);
  });
}

// Each nibble names the two places of four that a sparse A fills. A tf32 takes two adjacent ones.
inline vector<unsigned> random_metadata(Type type, int words) {
  const unsigned pairs[] = {0x4, 0xe, 0x8, 0x9, 0xc, 0xd};
  vector<unsigned> metadata(words);
  for (unsigned& word : metadata)
    for (int i = 0; i < 8; i++) word = word << 4 | pairs[next_random() % (type.bits == 32 ? 2 : 6)];
  return metadata;
}

// The dense form of a sparse A. Each instruction takes `step_bytes` of every row, and a word of
// metadata from every thread.
inline Matrix expand(const Matrix& a, int step_bytes, const vector<unsigned>& metadata,
                     int selector) {
  const int unit = a.type.bits >= 16 ? 2 : 1, chunks = step_bytes / (2 * unit);
  Matrix dense{a.type, a.rows, 2 * a.columns};
  for (int row = 0; row < a.rows; row++) {
    for (int i = 0; i < a.row_bytes() / unit; i++) {
      const int step = i / 2 / chunks, chunk = i / 2 % chunks, half = row % 16 / 8;
      const int lane = selector * chunks / 4 + (unit == 2 ? chunk / 4 : chunk / 8 * 2 + half);
      const int nibble = unit == 2 ? half * 4 + chunk % 4 : chunk % 8;
      const unsigned word = metadata[step * a.rows * 2 + row / 16 * 32 + row % 8 * 4 + lane];
      const int place = i / 2 * 4 + (word >> (4 * nibble + i % 2 * 2) & 3);
      memcpy(&dense.bytes[row * dense.row_bytes() + place * unit],
             &a.bytes[row * a.row_bytes() + i * unit], unit);
    }
  }
  return dense;
}

// Tensor maps and clusters

// A dense tensor and its box, in elements and innermost first.
struct Tiling {
  CUtensorMapDataType type;
  int element_bytes;
  vector<cuuint64_t> sizes;
  vector<cuuint32_t> box;
  vector<cuuint32_t> steps = vector<cuuint32_t>(5, 1);
  int swizzle_bytes = 16;
  bool nan_fill = false;
};

inline CUtensorMap tensor_map(void* base, const Tiling& t) {
  decltype(&cuTensorMapEncodeTiled) encode = nullptr;
  CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void**)&encode, 12000,
                                         cudaEnableDefault));
  cuuint64_t strides[5] = {t.sizes[0] * t.element_bytes};
  for (size_t i = 1; i < t.sizes.size(); i++) strides[i] = strides[i - 1] * t.sizes[i];
  CUtensorMap map;
  const CUresult result = encode(
      &map, t.type, t.sizes.size(), base, t.sizes.data(), strides, t.box.data(), t.steps.data(),
      CU_TENSOR_MAP_INTERLEAVE_NONE, CUtensorMapSwizzle(std::min(t.swizzle_bytes / 32, 3)),
      CU_TENSOR_MAP_L2_PROMOTION_L2_64B, CUtensorMapFloatOOBfill(t.nan_fill));
  if (result != CUDA_SUCCESS) {
    printf("cuTensorMapEncodeTiled: %d\n", result);
    exit(1);
  }
  return map;
}

template <class... Parameters, class... Arguments>
void launch_clusters(void (*kernel)(Parameters...), dim3 grid, dim3 cluster, int threads,
                     Arguments... arguments) {
  cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
  const cudaLaunchConfig_t config = {grid, dim3(threads), 0, nullptr, &attribute, 1};
  CHECK(cudaLaunchKernelEx(&config, kernel, arguments...));
}

// Device side

// -arch=sm_90a also makes PTX for plain sm_90, which may not hold these instructions.
#if defined(__NVCC__) && !defined(__CUDA_ARCH_FEAT_SM90_ALL)
#define SM90A(...) __trap()
#else
#define SM90A(...) asm volatile(__VA_ARGS__)
#endif

__device__ inline unsigned shared_address(const void* p) { return __cvta_generic_to_shared(p); }

__device__ inline unsigned remote_address(const void* p, int rank) {
  unsigned address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(shared_address(p)), "r"(rank));
  return address;
}

__device__ inline int cluster_rank() {
  int rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}

__device__ inline void cluster_sync() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// Where a byte lands in a 1024-aligned tile with a swizzle of 32, 64 or 128 bytes, or 16 for none.
__host__ __device__ inline int swizzled(int offset, int width) {
  return offset ^ (offset / 128 % (width / 16) * 16);
}

__device__ inline void proxy_fence() { asm volatile("fence.proxy.async;" ::: "memory"); }

__device__ inline void barrier_init(uint64_t* barrier, int count) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(count)
               : "memory");
}

__device__ inline void barrier_expect(uint64_t* barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(barrier)),
               "r"(bytes)
               : "memory");
}

__device__ inline void barrier_wait(uint64_t* barrier, int parity) {
  for (int done = 0; !done;)
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [%1], %2;"
        " selp.b32 %0, 1, 0, p; }"
        : "=r"(done)
        : "r"(shared_address(barrier)), "r"(parity)
        : "memory");
}

__device__ inline void finish_bulk_stores() {
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
}

// The accumulators of a wgmma, as text and as operands.
#define REGS4 "%0, %1, %2, %3"
#define REGS8 REGS4 ", %4, %5, %6, %7"
#define REGS12 REGS8 ", %8, %9, %10, %11"
#define REGS20 REGS12 ", %12, %13, %14, %15, %16, %17, %18, %19"
#define REGS24 REGS20 ", %20, %21, %22, %23"
#define REGS64                                                                                 \
  REGS24                                                                                       \
  ", %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40"      \
  ", %41, %42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58" \
  ", %59, %60, %61, %62, %63"
#define SUMS4(d) "+r"((d)[0]), "+r"((d)[1]), "+r"((d)[2]), "+r"((d)[3])
#define SUMS8(d) SUMS4(d), SUMS4(d + 4)
#define SUMS12(d) SUMS8(d), SUMS4(d + 8)
#define SUMS20(d) SUMS12(d), SUMS8(d + 12)
#define SUMS24(d) SUMS20(d), SUMS4(d + 20)
#define SUMS64(d) SUMS24(d), SUMS20(d + 24), SUMS20(d + 44)
