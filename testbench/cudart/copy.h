#pragma once

#include "cudart/runtime.h"

namespace warpsim::cudart {

inline bool is_empty(const cudaExtent& box) {
  return box.width == 0 || box.height == 0 || box.depth == 0;
}

/// Where a copy or fill goes. A call without Async in its name has the default stream.
struct Ordering {
  cudaStream_t stream = nullptr;
  bool async = false;
};

/// These throw ApiError unless all that they reach exists. The box must not be empty.
CopyWork work_of(Runtime& runtime, const CopyAction& copy);
CopyWork work_of(Runtime& runtime, const FillAction& fill);

/// Each waits wherever CUDA says that the call does, or may.
void submit_copy(Runtime& runtime, CopyAction copy, Ordering ordering);
void submit_fill(Runtime& runtime, const FillAction& fill, Ordering ordering);

inline CopyAction copy_of_bytes(const void* to, const void* from, size_t bytes,
                                cudaMemcpyKind kind) {
  return {{to, bytes}, {from, bytes}, {bytes, 1, 1}, kind};
}
CopyAction copy_to_symbol(Runtime& runtime, const void* symbol, const void* from, size_t bytes,
                          size_t offset, cudaMemcpyKind kind);
CopyAction copy_from_symbol(Runtime& runtime, void* to, const void* symbol, size_t bytes,
                            size_t offset, cudaMemcpyKind kind);
CopyAction copy_of_volume(Runtime& runtime, const cudaMemcpy3DParms& copy);

Region symbol_region(Runtime& runtime, const void* symbol);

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
