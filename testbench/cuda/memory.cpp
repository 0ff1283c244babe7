// Allocation, and what can be asked of a pointer.
#include "cuda/driver_call.h"

#include <fmt/format.h>

#include "support/error.h"

namespace warpsim::cudart {
namespace {

void** as_pointer(CUdeviceptr* address) { return same_layout<void*>(address); }

/// What the driver knows of an address. `allocation` is null for the host's own memory.
struct PointerFacts {
  const Allocation* allocation;
  uint64_t device_address;
  /// Of the allocation, on the side from which the program named it.
  uint64_t start = 0;
};

PointerFacts facts_of(Runtime& runtime, CUdeviceptr address) {
  if (const Allocation* allocation = runtime.memory().find(address)) {
    if (allocation->region.holds(address, 1))
      return {allocation, address, allocation->region.address};
  }
  const Allocation* registered = runtime.memory().find_registered(pointer_to(address), 1);
  if (registered == nullptr) return {nullptr, 0};
  const uint64_t start = address_of(registered->region.data);
  return {registered, registered->region.address + (address - start), start};
}

const CUctx_st* owner_of(const Runtime& runtime, uint64_t start) {
  const auto& owners = runtime.context.owners;
  return owners.contains(start) ? owners.at(start) : &runtime.contexts.primary;
}

unsigned type_of(MemoryKind kind) {
  return kind <= MemoryKind::kManaged ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
}

/// Of the host's own memory, all is zero but the host pointer.
void write_attribute(Runtime& runtime, void* place, CUpointer_attribute attribute,
                     CUdeviceptr address) {
  const auto [allocation, device_address, start] = facts_of(runtime, address);
  const bool known = allocation != nullptr;
  const MemoryKind kind = known ? allocation->kind : MemoryKind::kRegistered;
  const auto word = [place](unsigned value) { give(static_cast<unsigned*>(place), value); };
  const auto wide = [place](uint64_t value) { give(static_cast<uint64_t*>(place), value); };
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return wide(known ? address_of(owner_of(runtime, start)) : 0);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return word(known ? type_of(kind) : 0);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return wide(device_address);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      if (kind == MemoryKind::kDevice) return wide(0);
      return wide(known ? address_of(allocation->region.at(device_address)) : address);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return word(kind == MemoryKind::kManaged ? 1 : 0);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return word(known ? 0 : static_cast<unsigned>(CU_DEVICE_INVALID));
    // No address is given twice for a long time, so it serves as an id.
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return wide(start);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return wide(known ? allocation->region.bytes : 0);
    case CU_POINTER_ATTRIBUTE_MAPPED:
      return word(known ? 1 : 0);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
      return word(known ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : 0);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
      return word(0);
    default:
      require(attribute > 0 && attribute <= CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE);
      throw UnsupportedError(
          fmt::format("pointer attribute {} is not supported", static_cast<int>(attribute)));
  }
}

}  // namespace

extern "C" {

// Unlike the runtime, the driver allocates nothing empty.
CUresult cuMemAlloc_v2(CUdeviceptr* address, size_t bytes) {
  return bytes == 0 ? invalid_value() : as_result(cudaMalloc(as_pointer(address), bytes));
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned flags) {
  return bytes == 0 ? invalid_value()
                    : as_result(cudaMallocManaged(as_pointer(address), bytes, flags));
}

CUresult cuMemAllocPitch_v2(CUdeviceptr* address, size_t* pitch, size_t width, size_t height,
                            unsigned element_bytes) {
  if (width == 0 || height == 0 ||
      (element_bytes != 4 && element_bytes != 8 && element_bytes != 16))
    return invalid_value();
  return as_result(cudaMallocPitch(as_pointer(address), pitch, width, height));
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr* start, size_t* bytes, CUdeviceptr address) {
  return driver_call([&](Runtime& runtime) {
    const PointerFacts facts = facts_of(runtime, address);
    require(facts.allocation != nullptr, cudaErrorSymbolNotFound);
    give_if_wanted(start, facts.start);
    give_if_wanted(bytes, facts.allocation->region.bytes);
  });
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr address) {
  return driver_call([&](Runtime& runtime) {
    const Allocation* allocation = facts_of(runtime, address).allocation;
    require(allocation != nullptr);
    require(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER ||
            allocation->kind != MemoryKind::kDevice);
    write_attribute(runtime, value, attribute, address);
  });
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is CUDA's signature.
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values,
                                CUdeviceptr address) {
  return driver_call([&](Runtime& runtime) {
    require(count != 0 && attributes != nullptr && values != nullptr);
    for (unsigned i = 0; i < count; ++i)
      write_attribute(runtime, values[i], attributes[i], address);
  });
}
}

}  // namespace warpsim::cudart
