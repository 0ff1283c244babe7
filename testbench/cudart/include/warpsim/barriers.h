// Block barriers, warp barriers and memory fences. Each also orders accesses in the compiler.
#pragma once
#pragma clang system_header

#include "../host_defines.h"

namespace __warpsim {

/// Keeps memory accesses from moving into or out of its scope. The builtins alone do not: clang 14
/// assumes that none of them touches a variable which is private to its file and whose address is
/// never taken, such as a __shared__ scalar, and so loads that before the barrier.
struct OrderedScope {
  __device__ __forceinline__ __attribute__((nodebug)) OrderedScope() { keep_order(); }
  __device__ __forceinline__ __attribute__((nodebug)) ~OrderedScope() { keep_order(); }
  WARPSIM_INTRINSIC void keep_order() { asm volatile("" : : : "memory"); }
};

}  // namespace __warpsim

#define WARPSIM_ORDERED(declaration, builtin) \
  WARPSIM_INTRINSIC declaration {             \
    const __warpsim::OrderedScope ordered;    \
    return builtin;                           \
  }
WARPSIM_ORDERED(void __warpsim_syncthreads(), __syncthreads())
WARPSIM_ORDERED(int __syncthreads_count(int predicate), __nvvm_bar0_popc(predicate))
WARPSIM_ORDERED(int __syncthreads_and(int predicate), __nvvm_bar0_and(predicate))
WARPSIM_ORDERED(int __syncthreads_or(int predicate), __nvvm_bar0_or(predicate))
WARPSIM_ORDERED(void __barrier_sync(unsigned barrier), __nvvm_barrier_sync(barrier))
WARPSIM_ORDERED(void __barrier_sync_count(unsigned barrier, unsigned threads),
                __nvvm_barrier_sync_cnt(barrier, threads))
WARPSIM_ORDERED(void __syncwarp(unsigned lanes = 0xffffffff), __nvvm_bar_warp_sync(lanes))
WARPSIM_ORDERED(void __threadfence_block(), __nvvm_membar_cta())
WARPSIM_ORDERED(void __threadfence(), __nvvm_membar_gl())
WARPSIM_ORDERED(void __threadfence_system(), __nvvm_membar_sys())
#undef WARPSIM_ORDERED

// The name is built into clang, so no function can take it.
#define __syncthreads __warpsim_syncthreads
