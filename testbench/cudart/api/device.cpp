#include <bit>

#include "cudart/runtime.h"

namespace warpsim::cudart {
namespace {

void set_device_flags(Runtime& runtime, unsigned flags) {
  require(flags <= cudaDeviceMask && std::popcount(flags & cudaDeviceScheduleMask) <= 1);
  runtime.contexts.for_runtime().flags = flags;
}

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  return host_call([&](Runtime& /*runtime*/) { give(count, 1); });
}

cudaError_t cudaGetDevice(int* device) {
  return host_call([&](Runtime& /*runtime*/) { give(device, 0); });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  if (wanted == nullptr) return fail_call(cudaErrorInvalidValue);
  return cudaGetDevice(device);
}

cudaError_t cudaSetDevice(int device) {
  return host_call([&](Runtime& runtime) {
    require_device(device);
    std::vector<CUctx_st*>& stack = runtime.contexts.stack();
    if (!stack.empty()) stack.back() = &runtime.contexts.primary;
    runtime.contexts.for_runtime();
  });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return host_call([&](Runtime& runtime) {
    require_device(device);
    if ((flags & cudaInitDeviceFlagsAreValid) != 0) set_device_flags(runtime, device_flags);
  });
}

cudaError_t cudaSetValidDevices(const int* devices, int count) {
  return host_call([&](Runtime& /*runtime*/) {
    require(count == 0 || (count == 1 && devices != nullptr));
    if (count == 1) require_device(devices[0]);
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return host_call([&](Runtime& /*runtime*/) {
    require(device == 0 && peer == 0, cudaErrorInvalidDevice);
    give(can, 0);
  });
}

// It takes two different devices.
cudaError_t cudaDeviceGetP2PAttribute(int* /*value*/, cudaDeviceP2PAttr /*attribute*/,
                                      int /*device*/, int /*peer*/) {
  return fail_call(cudaErrorInvalidDevice);
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return host_call([&](Runtime& runtime) { set_device_flags(runtime, flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return host_call([&](Runtime& runtime) {
    give(flags, runtime.contexts.for_runtime().flags | cudaDeviceMapHost);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return device_call([](Runtime& runtime) {
    runtime.context.captures.forbid_waiting_for_device();
    runtime.wait_for_device();
  });
}

cudaError_t cudaDeviceReset() {
  return host_call([](Runtime& runtime) { runtime.clear(runtime.contexts.primary); });
}

// As on silicon without a profiler attached, these two do nothing.
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
}

}  // namespace warpsim::cudart
