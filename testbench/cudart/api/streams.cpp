#include <climits>

#include "cudart/hints.h"
#include "cudart/submission.h"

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

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return device_call([&](Runtime& runtime) {
    require(stream != nullptr && flags <= cudaStreamNonBlocking);
    *stream = runtime.context.streams.add(runtime.new_stream(flags));
    (*stream)->priority = runtime.usable_priority(priority);
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return device_call([&](Runtime& runtime) {
    if (least != nullptr) *least = 0;
    if (greatest != nullptr) *greatest = runtime.usable_priority(INT_MIN);
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return device_call([&](Runtime& runtime) { give(flags, runtime.stream_of(stream).flags); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return device_call([&](Runtime& runtime) { give(priority, runtime.stream_of(stream).priority); });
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
    if (attribute == cudaStreamAttributePriority)
      value->priority = runtime.stream_of(stream).priority;
  });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value) {
  return device_call([&](Runtime& runtime) {
    default_attribute(attribute);
    require(value != nullptr);
    if (attribute == cudaStreamAttributeAccessPolicyWindow)
      check_access_window(runtime, value->accessPolicyWindow);
    if (attribute == cudaStreamAttributeSynchronizationPolicy)
      require(value->syncPolicy >= cudaSyncPolicyAuto &&
              value->syncPolicy <= cudaSyncPolicyBlockingSync);
    if (attribute == cudaStreamAttributePriority)
      runtime.stream_of(stream).priority = runtime.usable_priority(value->priority);
    runtime.stream_of(stream).attributes[attribute] = *value;
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return device_call([&](Runtime& runtime) {
    runtime.stream_of(to).attributes = runtime.stream_of(from).attributes;
    runtime.stream_of(to).priority = runtime.stream_of(from).priority;
  });
}

// Its work goes on, but a capture that began in it is lost.
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    Context& context = runtime.context;
    const CUstream_st& named = context.streams[stream];
    const std::shared_ptr<Capture> capture = named.capture.lock();
    if (capture && capture->origin_stream == named.id) context.captures.end(capture);
    if (named.last && runtime.pacemaker().knows_of(named.last->end))
      context.blocking_commands.erase(named.id);
    context.streams.remove(stream);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return device_call([&](Runtime& runtime) { runtime.wait(end_of_stream(runtime, stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    require(runtime.query(end_of_stream(runtime, stream)), cudaErrorNotReady);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return device_call([&](Runtime& runtime) {
    require(function != nullptr);
    enqueue(runtime, stream, HostAction{{function, data}});
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(callback != nullptr && flags == 0);
    CUstream_st& named = stream_to_use(runtime, stream);
    if (const std::shared_ptr<Capture> capture = named.capture.lock())
      capture->spoil(cudaErrorStreamCaptureUnsupported);
    const auto call = [=, &runtime] {
      std::unique_lock lock(runtime.mutex);
      const cudaError_t status = runtime.fault();
      lock.unlock();
      callback(stream, status, data);
    };
    enqueue_work(runtime, named, HostWork{call, true});
  });
}
}

}  // namespace warpsim::cudart
