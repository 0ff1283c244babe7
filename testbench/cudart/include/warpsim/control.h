// Block barriers, memory fences, clocks and traps. __syncthreads itself is built into clang.
#pragma once
#pragma clang system_header

#include <time.h>

#include "../host_defines.h"

WARPSIM_INTRINSIC int __syncthreads_count(int predicate) { return __nvvm_bar0_popc(predicate); }
WARPSIM_INTRINSIC int __syncthreads_and(int predicate) { return __nvvm_bar0_and(predicate); }
WARPSIM_INTRINSIC int __syncthreads_or(int predicate) { return __nvvm_bar0_or(predicate); }

WARPSIM_INTRINSIC void __threadfence_block() { __nvvm_membar_cta(); }
WARPSIM_INTRINSIC void __threadfence() { __nvvm_membar_gl(); }
WARPSIM_INTRINSIC void __threadfence_system() { __nvvm_membar_sys(); }

// The memory clobber keeps the accesses being timed between the two readings.
WARPSIM_INTRINSIC long long clock64() {
  long long cycles;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles) : : "memory");
  return cycles;
}
WARPSIM_INTRINSIC clock_t clock() { return clock64(); }

namespace std {
using ::clock;
}

WARPSIM_INTRINSIC void __nanosleep(unsigned nanoseconds) {
  asm volatile("nanosleep.u32 %0;" : : "r"(nanoseconds) : "memory");
}
WARPSIM_INTRINSIC void __trap() { asm volatile("trap;" : : : "memory"); }
WARPSIM_INTRINSIC void __brkpt() { asm volatile("brkpt;" : : : "memory"); }
