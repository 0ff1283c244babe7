#include <dlfcn.h>

#include <algorithm>

#include "cudart/stream_memory.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

constexpr size_t kPitchBytes = 512;

constexpr unsigned kHostAllocFlags =
    cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
constexpr unsigned kHostRegisterFlags = cudaHostRegisterPortable | cudaHostRegisterMapped |
                                        cudaHostRegisterIoMemory | cudaHostRegisterReadOnly;

void allocate(Runtime& runtime, void** pointer, size_t bytes, MemoryKind kind) {
  give(pointer, nullptr);
  if (bytes == 0) return;
  const Allocation* allocation = runtime.memory().allocate(bytes, kind);
  if (allocation == nullptr && reclaim_freed_memory(runtime))
    allocation = runtime.memory().allocate(bytes, kind);
  if (allocation == nullptr && kind != MemoryKind::kDevice &&
      dlsym(RTLD_DEFAULT, "__tsan_init") != nullptr) {
    throw UnsupportedError(
        "managed and pinned memory are not supported under ThreadSanitizer, which reserves their "
        "addresses; rebuild the program without -fsanitize=thread");
  }
  require(allocation != nullptr, cudaErrorMemoryAllocation);
  runtime.context.owners[allocation->region.address] = &runtime.contexts.current();
  *pointer = pointer_to(allocation->region.address);
}

/// Of pinned or registered memory, or else null.
const Allocation* host_allocation(Runtime& runtime, const void* pointer) {
  const Allocation* allocation = runtime.memory().find(address_of(pointer));
  if (allocation == nullptr) return runtime.memory().find_registered(pointer, 1);
  return allocation->kind == MemoryKind::kPinned ? allocation : nullptr;
}

cudaError_t release(void* pointer, bool pinned) {
  return unsafe_call([&](Runtime& runtime) {
    if (pointer == nullptr) return;
    Pools& pools = runtime.context.pools;
    const std::shared_ptr<GraphBlock> block =
        pinned ? nullptr : pools.block_at(address_of(pointer));
    // CUDA frees these two kinds without waiting.
    if (block) {
      require(block->live);
      pools.release(*block);
      return;
    }
    if (!pinned && pools.owns(address_of(pointer))) {
      // Any stream may still be using it, so it waits for a command that never ends.
      pools.free(allocation_to_free(runtime, pointer, false), kNever,
                 std::make_shared<DeviceCommand>());
      return;
    }
    runtime.drain();
    runtime.require_no_fault();
    const Allocation& allocation = allocation_to_free(runtime, pointer, pinned);
    if (allocation.kind == MemoryKind::kManaged) {
      runtime.context.advice.change(address_of(pointer), allocation.region.bytes,
                                    [](ManagedAdvice::Page& page) { page = {}; });
    }
    runtime.context.host_flags.erase(address_of(pointer));
    runtime.context.owners.erase(address_of(pointer));
    runtime.memory().release(allocation);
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

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return unsafe_call(
      [&](Runtime& runtime) { allocate(runtime, pointer, bytes, MemoryKind::kDevice); });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return unsafe_call([&](Runtime& runtime) {
    require(bytes == 0 || flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    allocate(runtime, pointer, bytes, MemoryKind::kManaged);
  });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return unsafe_call([&](Runtime& runtime) {
    require((flags & ~kHostAllocFlags) == 0);
    allocate(runtime, pointer, bytes, MemoryKind::kPinned);
    // Silicon maps all of it, and does not report it as portable.
    runtime.context.host_flags[address_of(*pointer)] =
        (flags & cudaHostAllocWriteCombined) | cudaHostAllocMapped;
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return cudaHostAlloc(pointer, bytes, 0);
}

cudaError_t cudaFree(void* pointer) { return release(pointer, false); }
cudaError_t cudaFreeHost(void* pointer) { return release(pointer, true); }

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  if (pitch == nullptr) return fail_call(cudaErrorInvalidValue);
  *pitch = height == 0 ? 0 : round_up(std::min(width, SIZE_MAX / 2), kPitchBytes);
  size_t bytes = 0;
  return cudaMalloc(pointer, __builtin_mul_overflow(*pitch, height, &bytes) ? SIZE_MAX : bytes);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  if (pointer == nullptr) return fail_call(cudaErrorInvalidValue);
  *pointer = {nullptr, 0, extent.width, extent.height};
  size_t rows = 0;
  if (__builtin_mul_overflow(extent.height, extent.depth, &rows)) rows = SIZE_MAX;
  return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

cudaError_t cudaHostRegister(void* host, size_t bytes, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require((flags & ~kHostRegisterFlags) == 0);
    require(host != nullptr && bytes != 0 && bytes < SIZE_MAX / 2 &&
            !Allocations::in_address_space(address_of(host)));
    require(runtime.memory().find_registered(host, bytes) == nullptr,
            cudaErrorHostMemoryAlreadyRegistered);
    const Allocation* allocation = runtime.memory().adopt(host, bytes);
    require(allocation != nullptr, cudaErrorMemoryAllocation);
    runtime.context.host_flags[allocation->region.address] = flags | cudaHostRegisterMapped;
  });
}

cudaError_t cudaHostUnregister(void* host) {
  return unsafe_call([&](Runtime& runtime) {
    require(host != nullptr);
    runtime.drain();
    const Allocation* allocation = host_allocation(runtime, host);
    require(allocation != nullptr, cudaErrorHostMemoryNotRegistered);
    require(allocation->kind == MemoryKind::kRegistered && allocation->region.data == host);
    runtime.context.host_flags.erase(allocation->region.address);
    runtime.memory().release(*allocation);
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* host) {
  return device_call([&](Runtime& runtime) {
    const Allocation* allocation = host_allocation(runtime, host);
    require(allocation != nullptr);
    give(flags, runtime.context.host_flags.at(allocation->region.address));
  });
}

cudaError_t cudaHostGetDevicePointer(void** pointer, void* host, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(flags == 0);
    const cudaPointerAttributes attributes = attributes_of(runtime, host);
    require(attributes.type == cudaMemoryTypeHost || attributes.type == cudaMemoryTypeManaged);
    give(pointer, attributes.devicePointer);
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return host_call([&](Runtime& runtime) { give(attributes, attributes_of(runtime, pointer)); });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  return device_call([&](Runtime& runtime) {
    if (free_bytes != nullptr) *free_bytes = runtime.memory().free_device_bytes();
    if (total_bytes != nullptr) *total_bytes = runtime.config().gpu.memory_bytes();
  });
}
}

}  // namespace warpsim::cudart
