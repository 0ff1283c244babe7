#include <span>

#include "cudart/runtime.h"

// Managed memory never migrates here, so a hint about it is only checked, and kept to be read back.
namespace warpsim::cudart {
namespace {

using Page = ManagedAdvice::Page;

const Region& managed_region(Runtime& runtime, const void* pointer) {
  const Allocation* allocation = runtime.memory().find(address_of(pointer));
  require(allocation != nullptr && allocation->kind == MemoryKind::kManaged);
  return allocation->region;
}

void check_managed_range(Runtime& runtime, const void* pointer, size_t bytes) {
  const Region& region = managed_region(runtime, pointer);
  const uint64_t end = round_up(region.address + region.bytes, ManagedAdvice::kPageBytes);
  require(bytes != 0 && bytes <= end - address_of(pointer));
}

bool is_device(cudaMemLocation location) { return location.type == cudaMemLocationTypeDevice; }

/// With an id only if its type has use for one.
cudaMemLocation checked_location(cudaMemLocation location) {
  require(location.type >= cudaMemLocationTypeDevice &&
          location.type <= cudaMemLocationTypeHostNumaCurrent);
  if (!is_device(location) && location.type != cudaMemLocationTypeHostNuma)
    location.id = cudaCpuDeviceId;
  return location;
}

void take_advice(Page& page, cudaMemoryAdvise advice, cudaMemLocation location) {
  if (advice <= cudaMemAdviseUnsetReadMostly) {
    page.read_mostly = advice == cudaMemAdviseSetReadMostly;
  } else if (advice <= cudaMemAdviseUnsetPreferredLocation) {
    page.preferred = advice == cudaMemAdviseSetPreferredLocation ? location : cudaMemLocation{};
  } else {
    (is_device(location) ? page.accessed_by_device : page.accessed_by_host) =
        advice == cudaMemAdviseSetAccessedBy;
  }
}

int id_of(cudaMemLocation location) {
  return location.type != cudaMemLocationTypeInvalid ? location.id : cudaInvalidDeviceId;
}

int device_of(cudaMemLocation location) {
  return location.type == cudaMemLocationTypeHostNuma ? cudaCpuDeviceId : id_of(location);
}

int range_attribute(const Page& page, cudaMemRangeAttribute attribute) {
  switch (attribute) {
    case cudaMemRangeAttributeReadMostly:
      return page.read_mostly ? 1 : 0;
    case cudaMemRangeAttributePreferredLocation:
      return device_of(page.preferred);
    case cudaMemRangeAttributeLastPrefetchLocation:
      return device_of(page.prefetched);
    case cudaMemRangeAttributePreferredLocationType:
      return page.preferred.type;
    case cudaMemRangeAttributePreferredLocationId:
      return id_of(page.preferred);
    case cudaMemRangeAttributeLastPrefetchLocationType:
      return page.prefetched.type;
    case cudaMemRangeAttributeLastPrefetchLocationId:
      return id_of(page.prefetched);
    default:
      throw ApiError{cudaErrorInvalidValue};
  }
}

void list_accessors(const Page& page, std::span<int> devices) {
  std::fill(devices.begin(), devices.end(), cudaInvalidDeviceId);
  size_t count = 0;
  if (page.accessed_by_device) devices[count++] = 0;
  if (page.accessed_by_host && count < devices.size()) devices[count] = cudaCpuDeviceId;
}

}  // namespace

extern "C" {

cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t bytes, cudaMemLocation location,
                                    unsigned flags, cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) {
    require(flags == 0);
    const cudaMemLocation target = checked_location(location);
    if (is_device(target)) require_device(target.id);
    check_managed_range(runtime, pointer, bytes);
    runtime.context.advice.change(address_of(pointer), bytes,
                                  [&](Page& page) { page.prefetched = target; });
  });
}

cudaError_t cudaMemAdvise_v2(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                             cudaMemLocation location) {
  return device_call([&](Runtime& runtime) {
    require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy);
    const cudaMemLocation target = checked_location(location);
    const bool ignores_location =
        advice <= cudaMemAdviseUnsetReadMostly || advice == cudaMemAdviseUnsetPreferredLocation;
    require(ignores_location || !is_device(target) || target.id == 0);
    check_managed_range(runtime, pointer, bytes);
    runtime.context.advice.change(address_of(pointer), bytes,
                                  [&](Page& page) { take_advice(page, advice, target); });
  });
}

// The build gives these the plain names in CUDA 12's library, and the two above in 13's.
cudaError_t cudaMemPrefetchAsync_v1(const void* pointer, size_t bytes, int device,
                                    cudaStream_t stream) {
  return ::cudaMemPrefetchAsync(pointer, bytes, device, stream);
}

cudaError_t cudaMemAdvise_v1(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                             int device) {
  return ::cudaMemAdvise(pointer, bytes, advice, device);
}

cudaError_t cudaMemRangeGetAttribute(void* value, size_t value_bytes,
                                     cudaMemRangeAttribute attribute, const void* pointer,
                                     size_t bytes) {
  return device_call([&](Runtime& runtime) {
    require(value != nullptr && value_bytes != 0 && value_bytes % sizeof(int) == 0);
    check_managed_range(runtime, pointer, bytes);
    const Page page = runtime.context.advice.common(address_of(pointer), bytes);
    const std::span values(static_cast<int*>(value), value_bytes / sizeof(int));
    if (attribute == cudaMemRangeAttributeAccessedBy) {
      list_accessors(page, values);
    } else {
      require(values.size() == 1);
      values[0] = range_attribute(page, attribute);
    }
  });
}

cudaError_t cudaMemRangeGetAttributes(void** values, const size_t* value_bytes,
                                      const cudaMemRangeAttribute* attributes, size_t count,
                                      const void* pointer, size_t bytes) {
  if (values == nullptr || value_bytes == nullptr || attributes == nullptr || count == 0)
    return fail_call(cudaErrorInvalidValue);
  cudaError_t error = cudaSuccess;
  for (size_t i = 0; i < count && error == cudaSuccess; ++i)
    error = cudaMemRangeGetAttribute(values[i], value_bytes[i], attributes[i], pointer, bytes);
  return error;
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes,
                                     unsigned flags) {
  return stream_call(stream, [&](Runtime& runtime) {
    const bool is_legacy = &runtime.stream_of(stream) == &runtime.context.legacy_stream;
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
            (flags == cudaMemAttachSingle && !is_legacy));
    const Region& region = managed_region(runtime, pointer);
    require(address_of(pointer) == region.address && (bytes == 0 || bytes == region.bytes));
  });
}
}

}  // namespace warpsim::cudart
