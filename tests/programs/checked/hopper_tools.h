// PTX for asynchronous copies, mbarriers and wgmma. What accesses memory is a macro, so that its
// line is the caller's.
#pragma once
#include <cuda.h>
#include "cases.h"

constexpr int kTileBytes = kThreads * sizeof(int);

__device__ inline unsigned shared_address(const void* p) { return __cvta_generic_to_shared(p); }

// Orders plain accesses before those of bulk copies and wgmma.
__device__ inline void proxy_fence() { asm volatile("fence.proxy.async;" ::: "memory"); }

#define COPY_ASYNC(to, from)                                                                   \
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(shared_address(to)), "l"(from) \
               : "memory")
#define COMMIT_COPIES() asm volatile("cp.async.commit_group;" ::: "memory")
#define AWAIT_COPIES(pending) asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory")

#define MBARRIER_INIT(barrier, count)                                                          \
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(barrier)), "r"(count) \
               : "memory")
#define MBARRIER_ARRIVE(barrier) \
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(shared_address(barrier)) : "memory")
#define MBARRIER_EXPECT(barrier, bytes)                                                            \
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared_address(barrier)), \
               "r"(bytes)                                                                          \
               : "memory")
// NOLINTBEGIN(bugprone-infinite-loop): the asm writes the condition.
#define MBARRIER_WAIT(barrier, parity)                                   \
  for (int done = 0; !done;)                                             \
  asm volatile(                                                          \
      "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2;" \
      " selp.b32 %0, 1, 0, p; }"                                         \
      : "=r"(done)                                                       \
      : "r"(shared_address(barrier)), "r"(parity)                        \
      : "memory")
// NOLINTEND(bugprone-infinite-loop)

// Each of these moves kTileBytes.
#define BULK_LOAD(to, from, barrier)                                      \
  asm volatile(                                                           \
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes" \
      " [%0], [%1], %2, [%3];" ::"r"(shared_address(to)),                 \
      "l"(from), "n"(kTileBytes), "r"(shared_address(barrier))            \
      : "memory")
#define TENSOR_LOAD(to, map, barrier)                                               \
  asm volatile(                                                                     \
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes" \
      " [%0], [%1, {%2, %2}], [%3];" ::"r"(shared_address(to)),                     \
      "l"(map), "r"(0), "r"(shared_address(barrier))                                \
      : "memory")
#define BULK_STORE(to, from)                                        \
  asm volatile(                                                     \
      "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" \
      " cp.async.bulk.commit_group;" ::"l"(to),                     \
      "r"(shared_address(from)), "n"(kTileBytes)                    \
      : "memory")
#define COPY_TO_PARTNER(to, from, barrier)                                                 \
  asm volatile(                                                                            \
      "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes"             \
      " [%0], [%1], %2, [%3];" ::"r"(shared_address(in_partner(&(to)[0]))),                \
      "r"(shared_address(from)), "n"(kTileBytes), "r"(shared_address(in_partner(barrier))) \
      : "memory")
#define AWAIT_BULK_READS() asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory")
#define AWAIT_BULK_STORES() asm volatile("cp.async.bulk.wait_group 0;" ::: "memory")

#define LOAD_MATRIX(word, row)                                        \
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" \
               : "=r"(word)                                           \
               : "r"(shared_address(row))                             \
               : "memory")

// Called by the whole block.
__device__ inline void set_up_mbarrier(uint64_t* barrier, int count) {
  if (threadIdx.x == 0) {
    MBARRIER_INIT(barrier, count);
    proxy_fence();
  }
  __syncthreads();
}

// Rows of 32 integers, of which a box takes four.
inline CUtensorMap tensor_map(int* base, int rows) {
  decltype(&cuTensorMapEncodeTiled) encode = nullptr;
  CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void**)&encode, 12000,
                                         cudaEnableDefault));
  const cuuint64_t sizes[] = {32, cuuint64_t(rows)}, strides[] = {32 * sizeof(int)};
  const cuuint32_t box[] = {32, 4}, steps[] = {1, 1};
  CUtensorMap map;
  if (encode(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, base, sizes, strides, box, steps,
             CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
             CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS) {
    puts("cuTensorMapEncodeTiled failed");
    exit(1);
  }
  return map;
}

// -arch=sm_90a also makes PTX for plain sm_90, which may not hold these instructions.
#if defined(__NVCC__) && !defined(__CUDA_ARCH_FEAT_SM90_ALL)
#define SM90A(...) __trap()
#else
#define SM90A(...) asm volatile(__VA_ARGS__)
#endif

#define SUMS(d) "+f"((d)[0]), "+f"((d)[1]), "+f"((d)[2]), "+f"((d)[3])
#define WGMMA(d, a, b)                                                                            \
  SM90A(                                                                                          \
      "wgmma.fence.sync.aligned;"                                                                 \
      " wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %5, 1, 1, 1, 0, " \
      "0;"                                                                                        \
      " wgmma.commit_group.sync.aligned;"                                                         \
      : SUMS(d)                                                                                   \
      : "l"(descriptor(a)), "l"(descriptor(b))                                                    \
      : "memory")
#define AWAIT_WGMMA(d) SM90A("wgmma.wait_group.sync.aligned 0;" : SUMS(d)::"memory")

// Without a swizzle: core matrices lie 128 bytes apart along K, and 256 along M or N.
__device__ inline uint64_t descriptor(const void* tile) {
  return shared_address(tile) / 16 % 0x4000 | 8ull << 16 | 16ull << 32;
}

// A is 64 x 16 and B is 8 x 16, in pairs of halves.
struct alignas(128) Operands {
  unsigned a[512], b[64];

  // Makes every sum of the product 16. Called by the whole block.
  __device__ void fill_with_ones() {
    constexpr unsigned kOnes = 0x3c003c00;
    for (int i = threadIdx.x; i < 512; i += kThreads) a[i] = kOnes;
    if (threadIdx.x < 64) b[threadIdx.x] = kOnes;
    proxy_fence();
    __syncthreads();
  }
};

// Two clusters of two blocks.
inline void launch_pairs(void (*kernel)(int*), int* out) {
  cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t config = {dim3(kBlocks), dim3(kThreads), 0, nullptr, &attribute, 1};
  CHECK(cudaLaunchKernelEx(&config, kernel, out));
}

// The same variable in the other block of a pair.
template <class T>
__device__ T* in_partner(T* own) {
  const cg::cluster_group cluster = cg::this_cluster();
  return cluster.map_shared_rank(own, cluster.block_rank() ^ 1);
}
