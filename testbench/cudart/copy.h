#pragma once

#include "cudart/runtime.h"

namespace warpsim::cudart {

/// Planes of rows of bytes, at a host or device pointer.
struct Rows {
  const void* pointer;
  size_t pitch;
  size_t plane_bytes = 0;
};

inline bool is_empty(const cudaExtent& box) {
  return box.width == 0 || box.height == 0 || box.depth == 0;
}

/// Checks and performs a copy, and charges its time. `blocking` also waits for kernels' output.
void copy_box(Runtime& runtime, Rows to, Rows from, const cudaExtent& box, cudaMemcpyKind kind,
              bool blocking);

inline void copy_bytes(Runtime& runtime, const void* to, const void* from, size_t bytes,
                       cudaMemcpyKind kind, bool blocking) {
  copy_box(runtime, {to, bytes}, {from, bytes}, {bytes, 1, 1}, kind, blocking);
}

void fill_box(Runtime& runtime, Rows to, int value, const cudaExtent& box);

/// The rows of a box that lies within a volume. Widths and `corner.x` are in bytes.
Rows rows_in(const cudaPitchedPtr& volume, const cudaPos& corner, const cudaExtent& box);
/// The same in an array, which is rows without padding.
Rows rows_in(const cudaArray& array, const cudaPos& corner, const cudaExtent& box);

/// Whether a copy to or from a symbol or an array may be of this kind. `with_host` is its
/// direction when the other side is the host.
inline bool suits_device_side(cudaMemcpyKind kind, cudaMemcpyKind with_host) {
  return kind == with_host || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault;
}

}  // namespace warpsim::cudart
