#include "cudart/copy.h"

namespace warpsim::cudart {
namespace {

cudaError_t copy_volume(const cudaMemcpy3DParms* copy, Ordering ordering) {
  return stream_call(ordering.stream, [&](Runtime& runtime) {
    require(copy != nullptr);
    submit_copy(runtime, copy_of_volume(runtime, *copy), ordering);
  });
}

cudaError_t copy_volume(const cudaMemcpy3DPeerParms* copy, Ordering ordering) {
  return stream_call(ordering.stream, [&](Runtime& runtime) {
    require(copy != nullptr);
    require_device(copy->srcDevice);
    require_device(copy->dstDevice);
    const cudaMemcpy3DParms plain{
        copy->srcArray, copy->srcPos, copy->srcPtr, copy->dstArray,
        copy->dstPos,   copy->dstPtr, copy->extent, cudaMemcpyDeviceToDevice};
    submit_copy(runtime, copy_of_volume(runtime, plain), ordering);
  });
}

cudaError_t fill_volume(cudaPitchedPtr to, int value, cudaExtent extent, Ordering ordering) {
  return stream_call(ordering.stream, [&](Runtime& runtime) {
    if (is_empty(extent)) return;
    size_t plane_bytes = 0;
    require(extent.height <= to.ysize || (to.ysize == 0 && extent.depth == 1));
    require(!__builtin_mul_overflow(to.pitch, to.ysize, &plane_bytes));
    submit_fill(runtime, {{to.ptr, to.pitch, plane_bytes}, extent, static_cast<uint8_t>(value)},
                ordering);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return copy_volume(copy, {stream, true});
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return copy_volume(copy, {}); }

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
  return copy_volume(copy, {stream, true});
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy) { return copy_volume(copy, {}); }

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill_volume(to, value, extent, {stream, true});
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill_volume(to, value, extent, {});
}
}

}  // namespace warpsim::cudart
