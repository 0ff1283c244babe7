#pragma once

#include "cudart/runtime.h"

namespace warpsim::cudart {

/// Rows of bytes, at a host or device pointer.
struct Rows {
  const void* pointer;
  size_t pitch;
};

/// Checks and performs a copy, and charges its time. `blocking` also waits for kernels' output.
void copy_rows(Runtime& runtime, Rows to, Rows from, size_t width, size_t height,
               cudaMemcpyKind kind, bool blocking);

inline void copy_bytes(Runtime& runtime, const void* to, const void* from, size_t bytes,
                       cudaMemcpyKind kind, bool blocking) {
  copy_rows(runtime, {to, bytes}, {from, bytes}, bytes, 1, kind, blocking);
}

void fill_rows(Runtime& runtime, Rows to, int value, size_t width, size_t height);

}  // namespace warpsim::cudart
