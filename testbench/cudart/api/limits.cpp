#include <algorithm>

#include "cudart/hints.h"
#include "cudart/runtime.h"

namespace warpsim::cudart {
namespace {

uint64_t& limit_of(Runtime& runtime, cudaLimit limit) {
  if (limit == cudaLimitStackSize) return runtime.device().limits().stack_bytes;
  if (limit == cudaLimitMallocHeapSize) return runtime.device().limits().heap_bytes;
  require(limit != cudaLimitDevRuntimeSyncDepth, cudaErrorUnsupportedLimit);
  require(runtime.context.limits.contains(limit));
  return runtime.context.limits[limit];
}

/// What a limit becomes when the program asks for `value`, rounded as an H100 rounds it.
uint64_t granted_limit(Runtime& runtime, cudaLimit limit, uint64_t value) {
  switch (limit) {
    case cudaLimitStackSize:
      require(value <= std::max(runtime.config().launch.max_local_bytes, 1U << 16));
      return round_up<uint64_t>(value, 16);
    case cudaLimitPrintfFifoSize:
      require(!runtime.context.has_printf_buffer);
      return round_up<uint64_t>(std::clamp<uint64_t>(value, 512U << 10, 2U << 30), 512);
    case cudaLimitMallocHeapSize:
      require(runtime.device().services().heap_address == 0);
      require(value <= runtime.memory().free_device_bytes(), cudaErrorMemoryAllocation);
      return std::min(round_up<uint64_t>(std::max<uint64_t>(value, 4U << 20), 64U << 10),
                      runtime.memory().free_device_bytes());
    case cudaLimitMaxL2FetchGranularity:
      require(value <= kLineBytes);
      return value;
    case cudaLimitPersistingL2CacheSize:
      require(value <= runtime.config().l2.bytes);
      if (value != 0) warn_of_persisting_l2(runtime);
      return value;
    default:
      return value;
  }
}

}  // namespace

extern "C" {

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return device_call([&](Runtime& runtime) {
    uint64_t& setting = limit_of(runtime, limit);
    setting = granted_limit(runtime, limit, value);
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return device_call([&](Runtime& runtime) { give(value, limit_of(runtime, limit)); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return device_call([&](Runtime& runtime) {
    check_cache_preference(runtime, preference);
    runtime.context.cache_preference = preference;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return device_call([&](Runtime& runtime) { give(preference, runtime.context.cache_preference); });
}

// These chips have one bank width, so silicon ignores it too.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig bank_size) {
  return device_call([&](Runtime& /*runtime*/) {
    require(bank_size >= 0 && bank_size <= cudaSharedMemBankSizeEightByte);
  });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* bank_size) {
  return device_call([&](Runtime& /*runtime*/) { give(bank_size, cudaSharedMemBankSizeFourByte); });
}

// No line of the model's L2 persists, so all are as this call leaves them.
cudaError_t cudaCtxResetPersistingL2Cache() {
  return device_call([](Runtime& /*runtime*/) {});
}
}

}  // namespace warpsim::cudart
