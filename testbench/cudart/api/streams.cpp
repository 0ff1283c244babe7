#include <utility>

#include "cudart/hints.h"
#include "cudart/runtime.h"

namespace warpsim::cudart {
namespace {

/// What a stream has until the program sets it.
cudaStreamAttrValue default_attribute(cudaStreamAttrID attribute) {
  cudaStreamAttrValue value{};
  switch (attribute) {
    case cudaStreamAttributeSynchronizationPolicy:
      // Silicon's mark for the device's own policy.
      value.syncPolicy = static_cast<cudaSynchronizationPolicy>(~0U);
      return value;
    case cudaStreamAttributeAccessPolicyWindow:
    case cudaStreamAttributePriority:
    case cudaStreamAttributeMemSyncDomainMap:
    case cudaStreamAttributeMemSyncDomain:
      return value;
    default:
      throw ApiError{cudaErrorInvalidValue};
  }
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(stream != nullptr && flags <= cudaStreamNonBlocking);
    *stream = runtime.context.streams.add(runtime.new_stream(flags));
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }

// There is one priority, and CUDA moves any other into the range.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return device_call([&](Runtime& /*runtime*/) {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = 0;
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return device_call([&](Runtime& runtime) { give(flags, runtime.stream_of(stream).flags); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return stream_call(stream, [&](Runtime& /*runtime*/) { give(priority, 0); });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return device_call([&](Runtime& runtime) { give(id, runtime.stream_of(stream).id); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return stream_call(stream, [&](Runtime& /*runtime*/) { give(device, 0); });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   cudaStreamAttrValue* value) {
  return device_call([&](Runtime& runtime) {
    const auto& given = runtime.stream_of(stream).attributes;
    give(value, given.contains(attribute) ? given.at(attribute) : default_attribute(attribute));
  });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value) {
  return device_call([&](Runtime& runtime) {
    const cudaStreamAttrValue initial = default_attribute(attribute);
    require(value != nullptr);
    if (attribute == cudaStreamAttributeAccessPolicyWindow)
      check_access_window(runtime, value->accessPolicyWindow);
    if (attribute == cudaStreamAttributeSynchronizationPolicy)
      require(value->syncPolicy >= cudaSyncPolicyAuto &&
              value->syncPolicy <= cudaSyncPolicyBlockingSync);
    runtime.stream_of(stream).attributes[attribute] =
        attribute == cudaStreamAttributePriority ? initial : *value;
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return device_call([&](Runtime& runtime) {
    runtime.stream_of(to).attributes = runtime.stream_of(from).attributes;
  });
}

// Libraries ask before they synchronise. No capture can have begun.
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return stream_call(stream,
                     [&](Runtime& /*runtime*/) { give(status, cudaStreamCaptureStatusNone); });
}

// The arguments after the status differ by version, and are only written during a capture.
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                     unsigned long long* /*id*/) {
  return cudaStreamIsCapturing(stream, status);
}
cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamIsCapturing(stream, status);
}
cudaError_t cudaStreamGetCaptureInfo_v3(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return cudaStreamIsCapturing(stream, status);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  thread_local cudaStreamCaptureMode current = cudaStreamCaptureModeGlobal;
  return host_call([&](Runtime& /*runtime*/) {
    require(mode != nullptr);
    std::swap(*mode, current);
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return device_call([&](Runtime& runtime) { runtime.context.streams.remove(stream); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return stream_call(stream, [](Runtime& runtime) { runtime.synchronize(); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

// Callbacks run outside the lock, since they may wake a thread that then calls the runtime.
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  if (function == nullptr) return last_error() = cudaErrorInvalidValue;
  const cudaError_t error = cudaStreamSynchronize(stream);
  if (error == cudaSuccess) function(data);
  return error;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  if (callback == nullptr || flags != 0) return last_error() = cudaErrorInvalidValue;
  const cudaError_t error = cudaStreamSynchronize(stream);
  if (error != cudaErrorInvalidResourceHandle) callback(stream, error, data);
  return error;
}
}

}  // namespace warpsim::cudart
