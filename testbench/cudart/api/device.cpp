#include <algorithm>

#include "cudart/runtime.h"

namespace warpsim::cudart {
namespace {

constexpr unsigned kDeviceFlags = 0xff;

uint64_t& limit_of(Runtime& runtime, cudaLimit limit) {
  if (limit == cudaLimitStackSize) return runtime.device().limits().stack_bytes;
  if (limit == cudaLimitMallocHeapSize) return runtime.device().limits().heap_bytes;
  require(limit == cudaLimitPrintfFifoSize, cudaErrorUnsupportedLimit);
  return runtime.context.printf_bytes;
}

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  return host_call([&](Runtime& /*runtime*/) { give(count, 1); });
}

cudaError_t cudaGetDevice(int* device) {
  return host_call([&](Runtime& /*runtime*/) { give(device, 0); });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
  return cudaGetDevice(device);
}

cudaError_t cudaSetDevice(int device) {
  return host_call([&](Runtime& /*runtime*/) { require(device == 0, cudaErrorInvalidDevice); });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return host_call([&](Runtime& /*runtime*/) {
    require(device == 0 && peer == 0, cudaErrorInvalidDevice);
    give(can, 0);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return host_call([&](Runtime& runtime) {
    require(flags <= kDeviceFlags);
    runtime.context.flags = flags;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return host_call(
      [&](Runtime& runtime) { give(flags, runtime.context.flags | cudaDeviceMapHost); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return device_call([&](Runtime& runtime) {
    if (limit == cudaLimitStackSize)
      require(value <= std::max(runtime.config().launch.max_local_bytes, 1U << 16));
    if (limit == cudaLimitMallocHeapSize) {
      require(runtime.device().services().heap_address == 0);
      require(value <= runtime.memory().free_device_bytes(), cudaErrorMemoryAllocation);
    }
    limit_of(runtime, limit) = value;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return device_call([&](Runtime& runtime) { give(value, limit_of(runtime, limit)); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return device_call([&](Runtime& runtime) {
    require(preference >= cudaFuncCachePreferNone && preference <= cudaFuncCachePreferEqual);
    if (preference > cudaFuncCachePreferShared && runtime.config().l1.present()) {
      runtime.runner().warn_once(
          "cache split",
          "the program prefers a larger L1, but the split is fixed by l1.bytes and shared.bytes");
    }
  });
}

// These chips have one bank width, so silicon ignores it too.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig bank_size) {
  return device_call([&](Runtime& /*runtime*/) {
    require(bank_size >= 0 && bank_size <= cudaSharedMemBankSizeEightByte);
  });
}

cudaError_t cudaDeviceSynchronize() { return cudaStreamSynchronize(nullptr); }

cudaError_t cudaDeviceReset() {
  return host_call([](Runtime& runtime) {
    runtime.synchronize();
    runtime.context = {};
    runtime.device().reset();
    runtime.registry.reload(runtime.device());
  });
}

// As on silicon without a profiler attached, these two do nothing.
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }

// CUDA 12 still has the first names of some calls.
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return cudaDeviceSetLimit(limit, value);
}
cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) {
  return cudaDeviceGetLimit(value, limit);
}
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache preference) {
  return cudaDeviceSetCacheConfig(preference);
}
}

}  // namespace warpsim::cudart
