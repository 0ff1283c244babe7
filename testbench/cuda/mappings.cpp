// Memory that the program maps itself.
#include <span>

#include "cuda/driver_call.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

void check_block_properties(const CUmemAllocationProp* properties) {
  require(properties != nullptr && properties->type == CU_MEM_ALLOCATION_TYPE_PINNED);
  if (properties->location.type != CU_MEM_LOCATION_TYPE_DEVICE)
    throw UnsupportedError("mapping the host's memory is not supported");
  require_device(properties->location.id);
}

}  // namespace

extern "C" {

CUresult cuMemGetAllocationGranularity(size_t* bytes, const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags /*which*/) {
  return driver_call([&](Runtime& /*runtime*/) {
    check_block_properties(properties);
    give(bytes, MappedMemory::kGranuleBytes);
  });
}

CUresult cuMemAddressReserve(CUdeviceptr* address, size_t bytes, size_t alignment,
                             CUdeviceptr /*wish*/, unsigned long long flags) {
  return driver_call([&](Runtime& runtime) {
    require(address != nullptr && flags == 0);
    *address = runtime.context.mapped.reserve(runtime.memory(), bytes, alignment);
  });
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t bytes) {
  return driver_call([&](Runtime& runtime) {
    runtime.drain();
    runtime.context.mapped.free(runtime.memory(), address, bytes);
  });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t bytes,
                     const CUmemAllocationProp* properties, unsigned long long flags) {
  return driver_call([&](Runtime& runtime) {
    require(handle != nullptr && flags == 0);
    check_block_properties(properties);
    require(bytes <= runtime.config().gpu.memory_bytes(), cudaErrorMemoryAllocation);
    *handle = runtime.context.mapped.create(bytes);
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return driver_call([&](Runtime& runtime) { runtime.context.mapped.release(handle); });
}

CUresult cuMemMap(CUdeviceptr address, size_t bytes, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
  return driver_call([&](Runtime& runtime) {
    require(flags == 0);
    require(offset == 0, cudaErrorNotSupported);
    runtime.context.mapped.map(runtime.memory(), address, bytes, handle);
  });
}

CUresult cuMemUnmap(CUdeviceptr address, size_t bytes) {
  return driver_call([&](Runtime& runtime) {
    runtime.drain();
    runtime.context.mapped.unmap(runtime.memory(), address, bytes);
  });
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t bytes, const CUmemAccessDesc* accesses,
                        size_t count) {
  return driver_call([&](Runtime& runtime) {
    require(accesses != nullptr && count != 0 && runtime.context.mapped.is_mapped(address, bytes));
    for (const CUmemAccessDesc& access : std::span(accesses, count)) {
      require(access.location.type == CU_MEM_LOCATION_TYPE_DEVICE && access.location.id == 0);
      if (access.flags != CU_MEM_ACCESS_FLAGS_PROT_READWRITE)
        throw UnsupportedError("memory that kernels may not write is not supported");
    }
  });
}
}

}  // namespace warpsim::cudart
