// What this suite's programs share: bf16 and tensor maps on the host, and wrappers round PTX.
#pragma once
#include <cuda.h>
#include <cstdint>
#include <cstring>
#include "../kernels/common.h"

inline float from_bf16(uint16_t x) {
  const unsigned bits = (unsigned)x << 16;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

inline vector<uint16_t> random_bf16(size_t n, unsigned seed, float limit = 1) {
  const vector<float> reals = random_reals(n, seed, -limit, limit);
  vector<uint16_t> v(n);
  for (size_t i = 0; i < n; i++) memcpy(&v[i], (const char*)&reals[i] + 2, 2);
  return v;
}

// A dense tensor. Its sizes and its box are in elements, innermost first.
template <class T>
CUtensorMap tensor_map(T* base, const vector<cuuint64_t>& sizes, const vector<cuuint32_t>& box,
                       CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_128B) {
  decltype(&cuTensorMapEncodeTiled) encode = nullptr;
  CK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void**)&encode, 12000,
                                      cudaEnableDefault));
  const CUtensorMapDataType type = sizeof(T) == 1   ? CU_TENSOR_MAP_DATA_TYPE_UINT8
                                   : sizeof(T) == 2 ? CU_TENSOR_MAP_DATA_TYPE_BFLOAT16
                                                    : CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
  const cuuint32_t steps[] = {1, 1, 1, 1, 1};
  cuuint64_t strides[5] = {sizes[0] * sizeof(T)};
  for (size_t i = 1; i < sizes.size(); i++) strides[i] = strides[i - 1] * sizes[i];
  CUtensorMap map;
  expect(encode(&map, type, sizes.size(), base, sizes.data(), strides, box.data(), steps,
                CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS);
  return map;
}

// Adds to `shared_bytes` what aligned_shared() may skip. A cluster of 1 is an ordinary launch.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), dim3 grid, unsigned cluster, int threads,
            size_t shared_bytes, Arguments... arguments) {
  shared_bytes += 1024;
  CK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {cluster, 1, 1};
  const cudaLaunchConfig_t config = {grid,    dim3(threads), shared_bytes,
                                     nullptr, &attribute,    cluster > 1};
  CK(cudaLaunchKernelEx(&config, kernel, arguments...));
}

// -arch=sm_90a also makes PTX for plain sm_90, which may not hold these instructions. The dead
// branch keeps their operands in use.
#if defined(__NVCC__) && !defined(__CUDA_ARCH_FEAT_SM90_ALL)
#define SM90A(...)                        \
  do {                                    \
    if (false) asm volatile(__VA_ARGS__); \
    __trap();                             \
  } while (0)
#else
#define SM90A(...) asm volatile(__VA_ARGS__)
#endif

// Arithmetic

__device__ inline unsigned pack_bf16(float low, float high) {
  unsigned pair;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
}

__device__ inline float power_of_2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

// These two reduce over groups of so many neighbouring lanes.
template <int Lanes>
__device__ float lanes_max(float x) {
  for (int gap = 1; gap < Lanes; gap *= 2) x = fmaxf(x, __shfl_xor_sync(~0u, x, gap));
  return x;
}

template <int Lanes>
__device__ float lanes_sum(float x) {
  for (int gap = 1; gap < Lanes; gap *= 2) x += __shfl_xor_sync(~0u, x, gap);
  return x;
}

// Shared memory and clusters

__device__ inline unsigned shared_address(const void* p) { return __cvta_generic_to_shared(p); }

// Dynamic shared memory from its first 1024-byte boundary, where swizzle patterns start.
__device__ inline char* aligned_shared() {
  extern __shared__ char dynamic_shared[];
  return dynamic_shared + (-shared_address(dynamic_shared) & 1023);
}

// The offset of a row's 16-byte chunk in a swizzled tile of 128-byte rows.
__device__ inline int swizzled(int row, int chunk) { return row * 128 + (chunk ^ (row & 7)) * 16; }

__device__ inline unsigned remote_address(const void* p, int rank) {
  unsigned address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(shared_address(p)), "r"(rank));
  return address;
}

__device__ inline void cluster_sync() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// Enough to make new mbarriers known to the cluster.
__device__ inline void publish_barriers() {
  asm volatile(
      "fence.mbarrier_init.release.cluster; barrier.cluster.arrive.relaxed; "
      "barrier.cluster.wait;" ::
          : "memory");
}

__device__ inline void proxy_fence() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

// mbarriers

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
  asm volatile(
      "{ .reg .pred done; retry: mbarrier.try_wait.parity.shared.b64 done, [%0], %1;"
      " @!done bra retry; }" ::"r"(shared_address(barrier)),
      "r"(parity)
      : "memory");
}

// The barriers of a ring of buffers, which one thread fills and several warps read.
template <int Stages>
struct Ring {
  uint64_t full[Stages], empty[Stages];

  __device__ void init(int readers) {
    for (int s = 0; s < Stages; s++) {
      barrier_init(&full[s], 1);
      barrier_init(&empty[s], readers);
    }
    proxy_fence();
  }

  // Waits until the step's buffer is free, and returns the barrier that its copies must signal.
  __device__ uint64_t* acquire(unsigned step, int bytes) {
    barrier_wait(&empty[step % Stages], (step / Stages + 1) % 2);
    barrier_expect(&full[step % Stages], bytes);
    return &full[step % Stages];
  }

  __device__ void wait(unsigned step) { barrier_wait(&full[step % Stages], step / Stages % 2); }

  __device__ void release(unsigned step) {
    if (threadIdx.x % 32 == 0)
      asm volatile(
          "mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(&empty[step % Stages]))
          : "memory");
  }
};

// Asynchronous copies

__device__ inline void copy_16_bytes(void* to, const void* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(to)), "l"(from)
               : "memory");
}

__device__ inline void copy_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }

template <int Pending>
__device__ void copy_wait() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

__device__ inline void load_box(void* to, const CUtensorMap* map, int x, int y, uint64_t* barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3}], [%4];" ::"r"(shared_address(to)),
      "l"(map), "r"(x), "r"(y), "r"(shared_address(barrier))
      : "memory");
}

__device__ inline void store_commit() { asm volatile("cp.async.bulk.commit_group;" ::: "memory"); }

// Waits until the committed stores have read their shared memory.
__device__ inline void store_wait() {
  asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}

// Tensor cores

__device__ inline void load_matrices(unsigned (&r)[4], const void* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
               : "r"(shared_address(row))
               : "memory");
}

// For a swizzled tile of 128-byte rows. Only a transposed operand can span several such panels.
__device__ inline uint64_t descriptor(const void* start, int panel_bytes = 16) {
  return (shared_address(start) & 0x3ffff) >> 4 | (uint64_t)panel_bytes >> 4 << 16 | 64ull << 32 |
         1ull << 62;
}

__device__ inline void wgmma_fence() { SM90A("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void wgmma_commit() { SM90A("wgmma.commit_group.sync.aligned;" ::: "memory"); }

template <int Pending>
__device__ void wgmma_wait() {
  SM90A("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}

// Keeps the compiler from moving a use of these registers across a fence or a wait.
template <int N>
__device__ void pin(float (&d)[N]) {
#pragma unroll
  for (int i = 0; i < N; i++) asm volatile("" : "+f"(d[i])::"memory");
}

template <int N>
__device__ void pin(unsigned (&d)[N]) {
#pragma unroll
  for (int i = 0; i < N; i++) asm volatile("" : "+r"(d[i])::"memory");
}

// Accumulators as text, and as operands with the constraint R.
#define REGS32                                                           \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15" \
  ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define REGS64                                                                       \
  REGS32                                                                             \
  ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47" \
  ", %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define REGS96                                                                       \
  REGS64                                                                             \
  ", %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79" \
  ", %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95"
#define SUMS4(R, d) R((d)[0]), R((d)[1]), R((d)[2]), R((d)[3])
#define SUMS16(R, d) SUMS4(R, d), SUMS4(R, (d) + 4), SUMS4(R, (d) + 8), SUMS4(R, (d) + 12)
#define SUMS32(R, d) SUMS16(R, d), SUMS16(R, (d) + 16)
#define SUMS64(R, d) SUMS32(R, d), SUMS32(R, (d) + 32)
#define SUMS96(R, d) SUMS64(R, d), SUMS32(R, (d) + 64)
