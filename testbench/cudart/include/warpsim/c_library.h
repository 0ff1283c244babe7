// The part of the C library that device code may use: printf, assert, the heap, memcpy and memset.
#pragma once
#pragma clang system_header

#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../host_defines.h"

extern "C" {
// clang packs the arguments and calls vprintf in its place.
__device__ int printf(const char* format, ...);
__device__ void* malloc(size_t bytes) noexcept;
__device__ void free(void* block) noexcept;
__device__ void __assertfail(const char* condition, const char* file, unsigned line,
                             const char* function, size_t character_bytes);
}

/// What the host's assert macro expands to.
WARPSIM_INTRINSIC void __assert_fail(const char* condition, const char* file, unsigned line,
                                     const char* function) {
  __assertfail(condition, file, line, function, sizeof(char));
}

WARPSIM_INTRINSIC void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
WARPSIM_INTRINSIC void* memset(void* to, int byte, size_t bytes) {
  return __builtin_memset(to, byte, bytes);
}

namespace std {
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
}  // namespace std

// clang's <new> builds the device's new and delete on the malloc and free declared above.
#include <new>
// Programs count on this, and on std::initializer_list with it, as nvcc brings them along.
#include <utility>
