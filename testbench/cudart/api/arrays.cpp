#include "cudart/copy.h"
#include "cudart/texels.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

constexpr unsigned kUnbackedFlags = cudaArraySparse | cudaArrayDeferredMapping;
constexpr unsigned kUsageFlags =
    cudaArraySurfaceLoadStore | cudaArrayTextureGather | cudaArrayColorAttachment;

void check_array_shape(const cudaExtent& size, unsigned flags) {
  if ((flags & kUnbackedFlags) != 0 || ((flags & cudaArrayCubemap) != 0 && size.depth != 0))
    throw UnsupportedError("cubemap, sparse and deferred arrays are not supported");
  require(size.width != 0 && (flags & ~(kUsageFlags | cudaArrayLayered)) == 0);
  const size_t side = std::max(size.width, size.height);
  const bool is_surface = (flags & cudaArraySurfaceLoadStore) != 0;
  require((flags & cudaArrayTextureGather) == 0 ||
          (size.height != 0 && size.depth == 0 && side <= kMaxGatherSide));
  if ((flags & cudaArrayLayered) != 0) {
    require(size.depth != 0 && size.depth <= kMaxLayers && side <= kMaxLayerSide);
  } else if (size.depth != 0) {
    const bool deep =
        !is_surface && side <= kMaxDeepVolumeSide && size.depth <= kMaxDeepVolumeDepth;
    require(size.height != 0 && (deep || std::max(side, size.depth) <= kMaxVolumeSide));
  } else {
    require(size.width <= kMaxTextureWidth && size.height <= kMaxTextureHeight);
    require(!is_surface || size.height != 0 || size.width <= kMaxSurface1DWidth);
  }
}

/// A place in an array.
struct ArrayPlace {
  cudaArray_const_t handle;
  size_t x_bytes;
  size_t y;
};

/// The rows of a box, for a copy of this kind. `with_host` is as for suits_device_side.
Rows box_at(Runtime& runtime, ArrayPlace place, const cudaExtent& box, cudaMemcpyKind kind,
            cudaMemcpyKind with_host) {
  if (is_empty(box)) return {};
  require(suits_device_side(kind, with_host), cudaErrorInvalidMemcpyDirection);
  return rows_in(runtime.context.arrays[place.handle], {place.x_bytes, place.y, 0}, box);
}

/// The same for bytes that run on from row to row, as far as the array's allocation goes.
const void* run_at(Runtime& runtime, ArrayPlace place, size_t bytes, cudaMemcpyKind kind,
                   cudaMemcpyKind with_host) {
  return box_at(runtime, place, {std::min<size_t>(bytes, 1), 1, 1}, kind, with_host).pointer;
}

cudaError_t copy_run_in(ArrayPlace place, const void* from, size_t bytes, cudaMemcpyKind kind,
                        Ordering ordering) {
  return stream_call(ordering.stream, [&](Runtime& runtime) {
    const void* to = run_at(runtime, place, bytes, kind, cudaMemcpyHostToDevice);
    submit_copy(runtime, copy_of_bytes(to, from, bytes, kind), ordering);
  });
}

cudaError_t copy_run_out(void* to, ArrayPlace place, size_t bytes, cudaMemcpyKind kind,
                         Ordering ordering) {
  return stream_call(ordering.stream, [&](Runtime& runtime) {
    const void* from = run_at(runtime, place, bytes, kind, cudaMemcpyDeviceToHost);
    submit_copy(runtime, copy_of_bytes(to, from, bytes, kind), ordering);
  });
}

cudaError_t copy_box_in(ArrayPlace place, Rows from, cudaExtent box, cudaMemcpyKind kind,
                        Ordering ordering) {
  return stream_call(ordering.stream, [&](Runtime& runtime) {
    const Rows to = box_at(runtime, place, box, kind, cudaMemcpyHostToDevice);
    submit_copy(runtime, {to, from, box, kind}, ordering);
  });
}

cudaError_t copy_box_out(Rows to, ArrayPlace place, cudaExtent box, cudaMemcpyKind kind,
                         Ordering ordering) {
  return stream_call(ordering.stream, [&](Runtime& runtime) {
    const Rows from = box_at(runtime, place, box, kind, cudaMemcpyDeviceToHost);
    submit_copy(runtime, {to, from, box, kind}, ordering);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(array != nullptr && format != nullptr);
    check_array_shape(extent, flags);
    cudaArray made{*format, extent, flags, texel_format(*format).texel_bytes(), 0};
    const Allocation* allocation = runtime.memory().allocate(
        made.row_bytes() * made.rows() * made.planes(), MemoryKind::kDevice, true);
    require(allocation != nullptr, cudaErrorMemoryAllocation);
    made.address = allocation->region.address;
    *array = runtime.context.arrays.add(made);
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return unsafe_call([&](Runtime& runtime) {
    if (array == nullptr) return;
    runtime.drain();
    runtime.memory().release(*runtime.memory().find(runtime.context.arrays[array].address));
    runtime.context.arrays.remove(array);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return device_call([&](Runtime& runtime) { give(format, runtime.context.arrays[array].format); });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  return device_call([&](Runtime& runtime) {
    const cudaArray& found = runtime.context.arrays[array];
    if (format != nullptr) *format = found.format;
    if (extent != nullptr) *extent = found.extent;
    if (flags != nullptr) *flags = found.flags;
  });
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t array, size_t x_bytes, size_t y, const void* from,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_run_in({array, x_bytes, y}, from, bytes, kind, {stream, true});
}

cudaError_t cudaMemcpyToArray(cudaArray_t array, size_t x_bytes, size_t y, const void* from,
                              size_t bytes, cudaMemcpyKind kind) {
  return copy_run_in({array, x_bytes, y}, from, bytes, kind, {});
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t array, size_t x_bytes, size_t y,
                                     size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_run_out(to, {array, x_bytes, y}, bytes, kind, {stream, true});
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t array, size_t x_bytes, size_t y,
                                size_t bytes, cudaMemcpyKind kind) {
  return copy_run_out(to, {array, x_bytes, y}, bytes, kind, {});
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t x_bytes, size_t y, const void* from,
                                     size_t from_pitch, size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_box_in({array, x_bytes, y}, {from, from_pitch}, {width, height, 1}, kind,
                     {stream, true});
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t array, size_t x_bytes, size_t y, const void* from,
                                size_t from_pitch, size_t width, size_t height,
                                cudaMemcpyKind kind) {
  return copy_box_in({array, x_bytes, y}, {from, from_pitch}, {width, height, 1}, kind, {});
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t to_pitch, cudaArray_const_t array,
                                       size_t x_bytes, size_t y, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_box_out({to, to_pitch}, {array, x_bytes, y}, {width, height, 1}, kind,
                      {stream, true});
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t to_pitch, cudaArray_const_t array,
                                  size_t x_bytes, size_t y, size_t width, size_t height,
                                  cudaMemcpyKind kind) {
  return copy_box_out({to, to_pitch}, {array, x_bytes, y}, {width, height, 1}, kind, {});
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x_bytes, size_t to_y,
                                   cudaArray_const_t from, size_t from_x_bytes, size_t from_y,
                                   size_t bytes, cudaMemcpyKind kind) {
  return device_call([&](Runtime& runtime) {
    const auto run = [&](ArrayPlace place) {
      return run_at(runtime, place, bytes, kind, cudaMemcpyDeviceToDevice);
    };
    submit_copy(
        runtime,
        copy_of_bytes(run({to, to_x_bytes, to_y}), run({from, from_x_bytes, from_y}), bytes, kind),
        {});
  });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x_bytes, size_t to_y,
                                     cudaArray_const_t from, size_t from_x_bytes, size_t from_y,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  return device_call([&](Runtime& runtime) {
    const cudaExtent box{width, height, 1};
    const auto rows = [&](ArrayPlace place) {
      return box_at(runtime, place, box, kind, cudaMemcpyDeviceToDevice);
    };
    submit_copy(runtime,
                {rows({to, to_x_bytes, to_y}), rows({from, from_x_bytes, from_y}), box, kind}, {});
  });
}
}

}  // namespace warpsim::cudart
