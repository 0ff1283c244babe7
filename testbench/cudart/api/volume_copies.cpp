#include "cudart/copy.h"

namespace warpsim::cudart {
namespace {

/// One end of a 3-D copy: an array, whose widths count texels, or a pitched volume.
struct CopyEnd {
  cudaArray_t array;
  cudaPos corner;
  cudaPitchedPtr volume;
};

/// 0 for a volume.
size_t texel_bytes_of(Runtime& runtime, const CopyEnd& end) {
  require((end.array == nullptr) != (end.volume.ptr == nullptr));
  return end.array != nullptr ? runtime.context.arrays[end.array].texel_bytes : 0;
}

Rows rows_at(Runtime& runtime, CopyEnd end, const cudaExtent& box) {
  if (end.array == nullptr) return rows_in(end.volume, end.corner, box);
  const cudaArray& array = runtime.context.arrays[end.array];
  require(!__builtin_mul_overflow(end.corner.x, array.texel_bytes, &end.corner.x));
  return rows_in(array, end.corner, box);
}

/// For the parameters of a plain copy and of one between peers, which name their ends alike.
template <class Parameters>
void copy_volume(Runtime& runtime, const Parameters& copy, cudaMemcpyKind kind, bool blocking) {
  if (is_empty(copy.extent)) return;
  require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection);
  const CopyEnd to{copy.dstArray, copy.dstPos, copy.dstPtr};
  const CopyEnd from{copy.srcArray, copy.srcPos, copy.srcPtr};
  const size_t to_texel = texel_bytes_of(runtime, to);
  const size_t from_texel = texel_bytes_of(runtime, from);
  require(to_texel == 0 || from_texel == 0 || to_texel == from_texel);
  require(to_texel == 0 || suits_device_side(kind, cudaMemcpyHostToDevice));
  require(from_texel == 0 || suits_device_side(kind, cudaMemcpyDeviceToHost));
  cudaExtent box = copy.extent;
  require(
      !__builtin_mul_overflow(box.width, std::max({to_texel, from_texel, size_t{1}}), &box.width));
  const Rows source = rows_at(runtime, from, box);
  copy_box(runtime, rows_at(runtime, to, box), source, box, kind, blocking);
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) {
    require(copy != nullptr);
    copy_volume(runtime, *copy, copy->kind, stream == nullptr);
  });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return cudaMemcpy3DAsync(copy, nullptr); }

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) {
    require(copy != nullptr);
    require_device(copy->srcDevice);
    require_device(copy->dstDevice);
    copy_volume(runtime, *copy, cudaMemcpyDeviceToDevice, false);
  });
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy) {
  return cudaMemcpy3DPeerAsync(copy, nullptr);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) {
    if (is_empty(extent)) return;
    size_t plane_bytes = 0;
    require(extent.height <= to.ysize || (to.ysize == 0 && extent.depth == 1));
    require(!__builtin_mul_overflow(to.pitch, to.ysize, &plane_bytes));
    fill_box(runtime, {to.ptr, to.pitch, plane_bytes}, value, extent);
  });
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return cudaMemset3DAsync(to, value, extent, nullptr);
}
}

}  // namespace warpsim::cudart
