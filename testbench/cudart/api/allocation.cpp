#include <algorithm>

#include "cudart/runtime.h"

namespace warpsim::cudart {
namespace {

constexpr size_t kPitchBytes = 512;

cudaError_t allocate(void** pointer, size_t bytes, MemoryKind kind, cudaStream_t stream = nullptr) {
  return stream_call(stream, [&](Runtime& runtime) {
    give(pointer, nullptr);
    if (bytes == 0) return;
    const Allocation* allocation = runtime.memory().allocate(bytes, kind);
    require(allocation != nullptr, cudaErrorMemoryAllocation);
    *pointer = pointer_to(allocation->region.address);
  });
}

cudaError_t release(void* pointer, bool pinned, cudaStream_t stream = nullptr) {
  return stream_call(stream, [&](Runtime& runtime) {
    if (pointer == nullptr) return;
    runtime.synchronize();
    const Allocation* allocation = runtime.memory().find(address_of(pointer));
    require(allocation != nullptr && allocation->region.address == address_of(pointer) &&
            !allocation->internal);
    require(allocation->kind != MemoryKind::kRegistered &&
            (allocation->kind == MemoryKind::kPinned) == pinned);
    runtime.memory().release(*allocation);
  });
}

cudaPointerAttributes attributes_of(Runtime& runtime, const void* pointer) {
  const Allocation* allocation = runtime.memory().find(address_of(pointer));
  uint64_t address = address_of(pointer);
  if (allocation == nullptr) {
    allocation = runtime.memory().find_registered(pointer, 1);
    if (allocation == nullptr)
      return {cudaMemoryTypeUnregistered, -2, nullptr, const_cast<void*>(pointer)};
    address += allocation->region.address - address_of(allocation->region.data);
  }
  if (allocation->kind == MemoryKind::kDevice)
    return {cudaMemoryTypeDevice, 0, pointer_to(address), nullptr};
  return {allocation->kind == MemoryKind::kManaged ? cudaMemoryTypeManaged : cudaMemoryTypeHost, 0,
          pointer_to(address), allocation->region.at(address)};
}

/// Managed memory never migrates here, so advice about it only has to be valid.
cudaError_t accept_hint(const void* pointer) {
  return device_call([&](Runtime& runtime) {
    require(attributes_of(runtime, pointer).type == cudaMemoryTypeManaged);
  });
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return allocate(pointer, bytes, MemoryKind::kDevice);
}
cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return allocate(pointer, bytes, MemoryKind::kDevice, stream);
}
cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
  return allocate(pointer, bytes, MemoryKind::kManaged);
}
cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return allocate(pointer, bytes, MemoryKind::kPinned);
}
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return cudaMallocHost(pointer, bytes);
}
cudaError_t cudaFree(void* pointer) { return release(pointer, false); }
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return release(pointer, false, stream);
}
cudaError_t cudaFreeHost(void* pointer) { return release(pointer, true); }

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  if (pitch == nullptr) return last_error() = cudaErrorInvalidValue;
  *pitch = round_up(std::min(width, SIZE_MAX / 2), kPitchBytes);
  size_t bytes = 0;
  return cudaMalloc(pointer, __builtin_mul_overflow(*pitch, height, &bytes) ? SIZE_MAX : bytes);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  if (pointer == nullptr) return last_error() = cudaErrorInvalidValue;
  *pointer = {nullptr, 0, extent.width, extent.height};
  size_t rows = 0;
  if (__builtin_mul_overflow(extent.height, extent.depth, &rows)) rows = SIZE_MAX;
  return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

cudaError_t cudaHostRegister(void* host, size_t bytes, unsigned /*flags*/) {
  return device_call([&](Runtime& runtime) {
    require(host != nullptr && bytes != 0 && bytes < SIZE_MAX / 2 &&
            !Allocations::in_address_space(address_of(host)));
    require(runtime.memory().find_registered(host, bytes) == nullptr,
            cudaErrorHostMemoryAlreadyRegistered);
    require(runtime.memory().adopt(host, bytes) != nullptr, cudaErrorMemoryAllocation);
  });
}

cudaError_t cudaHostUnregister(void* host) {
  return device_call([&](Runtime& runtime) {
    const Allocation* allocation = runtime.memory().find_registered(host, 1);
    require(allocation != nullptr && allocation->region.data == host,
            cudaErrorHostMemoryNotRegistered);
    runtime.memory().release(*allocation);
  });
}

cudaError_t cudaHostGetDevicePointer(void** pointer, void* host, unsigned /*flags*/) {
  return device_call([&](Runtime& runtime) {
    const cudaPointerAttributes attributes = attributes_of(runtime, host);
    require(attributes.type == cudaMemoryTypeHost || attributes.type == cudaMemoryTypeManaged);
    give(pointer, attributes.devicePointer);
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return device_call([&](Runtime& runtime) { give(attributes, attributes_of(runtime, pointer)); });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return device_call([&](Runtime& runtime) {
    if (free_bytes != nullptr) *free_bytes = runtime.memory().free_device_bytes();
    if (total_bytes != nullptr) *total_bytes = runtime.config().gpu.memory_bytes();
  });
}

// The arguments after the size differ between CUDA 12 and 13, and none of them is read.
cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t /*bytes*/, int /*device*/,
                                 cudaStream_t /*stream*/) {
  return accept_hint(pointer);
}
cudaError_t cudaMemAdvise(const void* pointer, size_t /*bytes*/, cudaMemoryAdvise /*advice*/,
                          int /*device*/) {
  return accept_hint(pointer);
}
cudaError_t cudaMemPrefetchAsync_v2(const void* pointer) { return accept_hint(pointer); }
cudaError_t cudaMemAdvise_v2(const void* pointer) { return accept_hint(pointer); }
cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void* pointer, size_t /*bytes*/,
                                     unsigned /*flags*/) {
  return accept_hint(pointer);
}
}

}  // namespace warpsim::cudart
