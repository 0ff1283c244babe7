// Copies from global to shared memory that do not pass through registers. Before sm_80 they do,
// and are complete at once.
#pragma once

#include "cuda_awbarrier_primitives.h"

#ifdef __CUDA__
#pragma clang system_header

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800

/// Of 4, 8 or 16 bytes, of which the last `zeros` are not read.
WARPSIM_INTRINSIC void __pipeline_memcpy_async(void* to, const void* from, size_t bytes,
                                               size_t zeros = 0) {
#define WARPSIM_COPY(size, cache)                                                         \
  asm volatile("cp.async." cache ".shared.global [%0], [%1], " #size ", %2;"              \
               :                                                                          \
               : "r"(__warpsim::shared_address(to)), "l"(__cvta_generic_to_global(from)), \
                 "r"(unsigned(size - zeros))                                              \
               : "memory")
  if (bytes == 16) {
    WARPSIM_COPY(16, "cg");
  } else if (bytes == 8) {
    WARPSIM_COPY(8, "ca");
  } else if (bytes == 4) {
    WARPSIM_COPY(4, "ca");
  } else {
    __assert_fail("the size is 4, 8 or 16", __FILE__, __LINE__, "__pipeline_memcpy_async");
  }
#undef WARPSIM_COPY
}

WARPSIM_PTX_EFFECT(__pipeline_commit, "cp.async.commit_group")

/// PTX takes only a constant. To wait for more batches than was asked does no harm.
template <unsigned kMost = 8>
WARPSIM_INTRINSIC void __pipeline_wait_prior(size_t batches) {
  if constexpr (kMost != 0) {
    if (batches < kMost) return __pipeline_wait_prior<kMost - 1>(batches);
  }
  asm volatile("cp.async.wait_group %0;" : : "n"(kMost) : "memory");
}

WARPSIM_INTRINSIC void __pipeline_arrive_on(__mbarrier_t* barrier) {
  asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];"
               :
               : "r"(__warpsim::shared_address(barrier))
               : "memory");
}

#else

WARPSIM_INTRINSIC void __pipeline_memcpy_async(void* to, const void* from, size_t bytes,
                                               size_t zeros = 0) {
  __builtin_memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4),
                   bytes - zeros);
  __builtin_memset(static_cast<char*>(to) + bytes - zeros, 0, zeros);
}
WARPSIM_INTRINSIC void __pipeline_commit() {}
WARPSIM_INTRINSIC void __pipeline_wait_prior(size_t /*batches*/) {}
WARPSIM_INTRINSIC void __pipeline_arrive_on(__mbarrier_t* /*barrier*/) {}

#endif
#endif
