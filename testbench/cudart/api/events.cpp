#include "cudart/runtime.h"

namespace warpsim::cudart {
namespace {

constexpr unsigned kEventFlags =
    cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;

/// The one flag of recording and waiting is for a stream that is being captured, which none is.
void check_ordering_flags(unsigned flags) {
  require(flags <= cudaEventRecordExternal);
  require(flags == 0, cudaErrorIllegalState);
}

}  // namespace

extern "C" {

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    const bool timed = (flags & cudaEventDisableTiming) == 0;
    require(event != nullptr && (flags & ~kEventFlags) == 0);
    require(!timed || (flags & cudaEventInterprocess) == 0);
    *event = runtime.context.events.add({timed, std::nullopt});
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return device_call([&](Runtime& runtime) { runtime.context.events.remove(event); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return stream_call(stream, [&](Runtime& runtime) {
    check_ordering_flags(flags);
    runtime.context.events[event].cycle = runtime.device().now();
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, 0);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return stream_call(stream, [&](Runtime& runtime) {
    check_ordering_flags(flags);
    runtime.context.events[event];
  });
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
    require(milliseconds != nullptr);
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
