// A block's cluster, the shared memory of its other blocks, and its barrier.
#pragma once
#pragma clang system_header

#include "../vector_types.h"
#include "ptx_instruction.h"

#define WARPSIM_CLUSTER_NUMBER(name, special)        \
  WARPSIM_INTRINSIC unsigned name() {                \
    unsigned value;                                  \
    asm("mov.u32 %0, %%" special ";" : "=r"(value)); \
    return value;                                    \
  }
#define WARPSIM_CLUSTER_TRIPLE(name, special)            \
  WARPSIM_INTRINSIC dim3 name() {                        \
    dim3 value;                                          \
    asm("mov.u32 %0, %%" special ".x;" : "=r"(value.x)); \
    asm("mov.u32 %0, %%" special ".y;" : "=r"(value.y)); \
    asm("mov.u32 %0, %%" special ".z;" : "=r"(value.z)); \
    return value;                                        \
  }
WARPSIM_CLUSTER_NUMBER(__clusterRelativeBlockRank, "cluster_ctarank")
WARPSIM_CLUSTER_NUMBER(__clusterSizeInBlocks, "cluster_nctarank")
WARPSIM_CLUSTER_TRIPLE(__clusterDim, "cluster_nctaid")
WARPSIM_CLUSTER_TRIPLE(__clusterRelativeBlockIdx, "cluster_ctaid")
WARPSIM_CLUSTER_TRIPLE(__clusterGridDimInClusters, "nclusterid")
WARPSIM_CLUSTER_TRIPLE(__clusterIdx, "clusterid")
#undef WARPSIM_CLUSTER_TRIPLE
#undef WARPSIM_CLUSTER_NUMBER

WARPSIM_INTRINSIC unsigned __clusterDimIsSpecified() {
  unsigned specified;
  asm("{ .reg .pred p; mov.pred p, %%is_explicit_cluster; selp.u32 %0, 1, 0, p; }"
      : "=r"(specified));
  return specified;
}

WARPSIM_PTX_UNARY(unsigned, __cluster_query_shared_rank, const void*, "getctarank.u64", "r", "l")
WARPSIM_INTRINSIC void* __cluster_map_shared_rank(const void* pointer, unsigned rank) {
  void* mapped;
  asm("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(pointer), "r"(rank));
  return mapped;
}

WARPSIM_INTRINSIC unsigned __isClusterShared(const void* pointer) {
  unsigned inside;
  asm("{ .reg .pred p; isspacep.shared::cluster p, %1; selp.u32 %0, 1, 0, p; }"
      : "=r"(inside)
      : "l"(pointer));
  return inside;
}
WARPSIM_INTRINSIC unsigned __isCtaShared(const void* pointer) {
  return __nvvm_isspacep_shared(pointer);
}

WARPSIM_PTX_EFFECT(__cluster_barrier_arrive, "barrier.cluster.arrive")
WARPSIM_PTX_EFFECT(__cluster_barrier_arrive_relaxed, "barrier.cluster.arrive.relaxed")
WARPSIM_PTX_EFFECT(__cluster_barrier_wait, "barrier.cluster.wait")
WARPSIM_PTX_EFFECT(__threadfence_cluster, "fence.sc.cluster")
