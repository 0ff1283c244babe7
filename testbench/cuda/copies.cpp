#include "cuda/copies.h"

#include <algorithm>

#include "cudart/copy.h"

namespace warpsim::cudart {
namespace {

/// One end of a copy, as the driver gives it.
struct DriverEnd {
  CUmemorytype type;
  const void* host;
  CUdeviceptr device;
  CUarray given_array;

  [[nodiscard]] CUarray array() const {
    return type == CU_MEMORYTYPE_ARRAY ? given_array : nullptr;
  }
  [[nodiscard]] void* pointer() const {
    require(type >= CU_MEMORYTYPE_HOST && type <= CU_MEMORYTYPE_UNIFIED);
    if (type == CU_MEMORYTYPE_ARRAY) return nullptr;
    return type == CU_MEMORYTYPE_HOST ? const_cast<void*>(host) : pointer_to(device);
  }
};

size_t unit_of(Runtime& runtime, CUarray array) {
  return array != nullptr ? runtime.context.arrays[array].texel_bytes : 1;
}

size_t in_units(size_t bytes, size_t unit) {
  require(bytes % unit == 0);
  return bytes / unit;
}

CUresult copy_bytes(const void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                    Ordering ordering) {
  return as_result(stream_call(ordering.stream, [&](Runtime& runtime) {
    submit_copy(runtime, copy_of_bytes(to, from, bytes, kind), ordering);
  }));
}

CUresult copy_box(const CUDA_MEMCPY3D* copy, Ordering ordering) {
  return as_result(stream_call(ordering.stream, [&](Runtime& runtime) {
    submit_copy(runtime, copy_of_volume(runtime, runtimes_copy(runtime, copy)), ordering);
  }));
}

CUresult copy_box(const CUDA_MEMCPY2D* copy, Ordering ordering) {
  if (copy == nullptr) return invalid_value();
  const CUDA_MEMCPY2D& c = *copy;
  const CUDA_MEMCPY3D plane{c.srcXInBytes,
                            c.srcY,
                            0,
                            0,
                            c.srcMemoryType,
                            c.srcHost,
                            c.srcDevice,
                            c.srcArray,
                            nullptr,
                            c.srcPitch,
                            0,
                            c.dstXInBytes,
                            c.dstY,
                            0,
                            0,
                            c.dstMemoryType,
                            c.dstHost,
                            c.dstDevice,
                            c.dstArray,
                            nullptr,
                            c.dstPitch,
                            0,
                            c.WidthInBytes,
                            c.Height,
                            1};
  return copy_box(&plane, ordering);
}

}  // namespace

cudaMemcpy3DParms runtimes_copy(Runtime& runtime, const CUDA_MEMCPY3D* copy) {
  require(copy != nullptr && copy->srcLOD == 0 && copy->dstLOD == 0);
  const CUDA_MEMCPY3D& c = *copy;
  const DriverEnd from{c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray};
  const DriverEnd to{c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray};
  const size_t from_unit = unit_of(runtime, from.array());
  const size_t to_unit = unit_of(runtime, to.array());
  return {from.array(),
          {in_units(c.srcXInBytes, from_unit), c.srcY, c.srcZ},
          {from.pointer(), c.srcPitch, c.WidthInBytes, c.srcHeight},
          to.array(),
          {in_units(c.dstXInBytes, to_unit), c.dstY, c.dstZ},
          {to.pointer(), c.dstPitch, c.WidthInBytes, c.dstHeight},
          {in_units(c.WidthInBytes, std::max(from_unit, to_unit)), c.Height, c.Depth},
          cudaMemcpyDefault};
}

CUDA_MEMCPY3D drivers_copy(Runtime& runtime, const cudaMemcpy3DParms& copy) {
  const auto type_of = [&](CUarray array, const void* pointer) {
    if (array != nullptr) return CU_MEMORYTYPE_ARRAY;
    const Allocation* allocation = runtime.memory().find(address_of(pointer));
    return allocation != nullptr && allocation->kind <= MemoryKind::kManaged ? CU_MEMORYTYPE_DEVICE
                                                                             : CU_MEMORYTYPE_HOST;
  };
  const auto& [from_array, from_corner, from, to_array, to_corner, to, box, kind] = copy;
  const size_t from_unit = unit_of(runtime, from_array);
  const size_t to_unit = unit_of(runtime, to_array);
  return {from_corner.x * from_unit,
          from_corner.y,
          from_corner.z,
          0,
          type_of(from_array, from.ptr),
          from.ptr,
          address_of(from.ptr),
          from_array,
          nullptr,
          from.pitch,
          from.ysize,
          to_corner.x * to_unit,
          to_corner.y,
          to_corner.z,
          0,
          type_of(to_array, to.ptr),
          to.ptr,
          address_of(to.ptr),
          to_array,
          nullptr,
          to.pitch,
          to.ysize,
          box.width * std::max(from_unit, to_unit),
          box.height,
          box.depth};
}

extern "C" {

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return copy_bytes(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDefault, {});
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy_bytes(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDefault, {stream, true});
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void* from, size_t bytes) {
  return copy_bytes(pointer_to(to), from, bytes, cudaMemcpyHostToDevice, {});
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  return copy_bytes(pointer_to(to), from, bytes, cudaMemcpyHostToDevice, {stream, true});
}

CUresult cuMemcpyDtoH_v2(void* to, CUdeviceptr from, size_t bytes) {
  return copy_bytes(to, pointer_to(from), bytes, cudaMemcpyDeviceToHost, {});
}

CUresult cuMemcpyDtoHAsync_v2(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy_bytes(to, pointer_to(from), bytes, cudaMemcpyDeviceToHost, {stream, true});
}

CUresult cuMemcpyDtoD_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return copy_bytes(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDeviceToDevice, {});
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy_bytes(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDeviceToDevice,
                    {stream, true});
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext /*to_context*/, CUdeviceptr from,
                      CUcontext /*from_context*/, size_t bytes) {
  return copy_bytes(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDeviceToDevice, {});
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext /*to_context*/, CUdeviceptr from,
                           CUcontext /*from_context*/, size_t bytes, CUstream stream) {
  return copy_bytes(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDeviceToDevice,
                    {stream, true});
}

CUresult cuMemcpy2D_v2(const CUDA_MEMCPY2D* copy) { return copy_box(copy, {}); }

CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D* copy, CUstream stream) {
  return copy_box(copy, {stream, true});
}

CUresult cuMemcpy3D_v2(const CUDA_MEMCPY3D* copy) { return copy_box(copy, {}); }

CUresult cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D* copy, CUstream stream) {
  return copy_box(copy, {stream, true});
}

CUresult cuMemcpyHtoA_v2(CUarray to, size_t to_offset, const void* from, size_t bytes) {
  return as_result(cudaMemcpyToArray(to, to_offset, 0, from, bytes, cudaMemcpyDefault));
}

CUresult cuMemcpyHtoAAsync_v2(CUarray to, size_t to_offset, const void* from, size_t bytes,
                              CUstream stream) {
  return as_result(
      cudaMemcpyToArrayAsync(to, to_offset, 0, from, bytes, cudaMemcpyDefault, stream));
}

CUresult cuMemcpyAtoH_v2(void* to, CUarray from, size_t from_offset, size_t bytes) {
  return as_result(cudaMemcpyFromArray(to, from, from_offset, 0, bytes, cudaMemcpyDefault));
}

CUresult cuMemcpyAtoHAsync_v2(void* to, CUarray from, size_t from_offset, size_t bytes,
                              CUstream stream) {
  return as_result(
      cudaMemcpyFromArrayAsync(to, from, from_offset, 0, bytes, cudaMemcpyDefault, stream));
}

CUresult cuMemcpyDtoA_v2(CUarray to, size_t to_offset, CUdeviceptr from, size_t bytes) {
  return cuMemcpyHtoA_v2(to, to_offset, pointer_to(from), bytes);
}

CUresult cuMemcpyAtoD_v2(CUdeviceptr to, CUarray from, size_t from_offset, size_t bytes) {
  return cuMemcpyAtoH_v2(pointer_to(to), from, from_offset, bytes);
}

CUresult cuMemcpyAtoA_v2(CUarray to, size_t to_offset, CUarray from, size_t from_offset,
                         size_t bytes) {
  return as_result(cudaMemcpyArrayToArray(to, to_offset, 0, from, from_offset, 0, bytes));
}
}

}  // namespace warpsim::cudart
