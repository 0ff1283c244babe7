#include "cudart/runtime.h"

namespace warpsim::cudart {

extern "C" {

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(stream != nullptr && flags <= cudaStreamNonBlocking);
    *stream = runtime.context.streams.add({flags});
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }

// There is one priority, and CUDA moves any other into the range.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = 0;
  return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return device_call([&](Runtime& runtime) { give(flags, runtime.stream_of(stream).flags); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return stream_call(stream, [&](Runtime& /*runtime*/) { give(priority, 0); });
}

// Libraries ask before they synchronise. No capture can have begun.
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return stream_call(stream,
                     [&](Runtime& /*runtime*/) { give(status, cudaStreamCaptureStatusNone); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return device_call([&](Runtime& runtime) { runtime.context.streams.remove(stream); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return stream_call(stream, [](Runtime& runtime) { runtime.synchronize(); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) { return cudaStreamSynchronize(stream); }

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return stream_call(stream, [&](Runtime& runtime) { runtime.context.events[event]; });
}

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

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(event != nullptr);
    *event = runtime.context.events.add({(flags & cudaEventDisableTiming) == 0, std::nullopt});
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return device_call([&](Runtime& runtime) { runtime.context.events.remove(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) {
    runtime.context.events[event].cycle = runtime.device().now();
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
  return cudaEventRecord(event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return device_call([&](Runtime& runtime) {
    runtime.context.events[event];
    runtime.synchronize();
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return cudaEventSynchronize(event); }

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return device_call([&](Runtime& runtime) {
    const auto cycle_of = [&](cudaEvent_t handle) {
      const CUevent_st& event = runtime.context.events[handle];
      require(event.timed && event.cycle, cudaErrorInvalidResourceHandle);
      return static_cast<double>(*event.cycle);
    };
    give(milliseconds, static_cast<float>((cycle_of(end) - cycle_of(start)) /
                                          (runtime.config().gpu.clock_mhz * 1e3)));
  });
}

cudaError_t cudaEventElapsedTime_v2(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return cudaEventElapsedTime(milliseconds, start, end);
}
}

}  // namespace warpsim::cudart
