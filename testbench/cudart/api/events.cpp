#include "cudart/submission.h"

namespace warpsim::cudart {
namespace {

constexpr unsigned kEventFlags =
    cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;

/// The one flag of recording and waiting makes a node of it, and so needs a capture.
bool wants_node(Runtime& runtime, cudaStream_t stream, unsigned flags) {
  require(flags <= cudaEventRecordExternal);
  require(flags == 0 || !runtime.stream_of(stream).capture.expired(), cudaErrorIllegalState);
  return flags != 0;
}

/// Its latest record, for the host to wait for. It may be null.
CommandPtr record_of(Runtime& runtime, cudaEvent_t handle) {
  const CUevent_st& event = runtime.context.events[handle];
  if (const std::shared_ptr<Capture> capture = event.capture.lock())
    capture->spoil(cudaErrorCapturedEvent);
  require(!event.captured);
  runtime.context.captures.forbid_unsafe_call();
  return event.command;
}

}  // namespace

extern "C" {

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    const bool timed = (flags & cudaEventDisableTiming) == 0;
    require(event != nullptr && (flags & ~kEventFlags) == 0);
    require(!timed || (flags & cudaEventInterprocess) == 0);
    *event = runtime.context.events.add(CUevent_st{timed});
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return device_call([&](Runtime& runtime) { runtime.context.events.remove(event); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return stream_call(stream, [&](Runtime& runtime) {
    if (wants_node(runtime, stream, flags)) {
      enqueue(runtime, stream, RecordAction{runtime.context.events.share(event)});
    } else {
      record_event(runtime, event, stream);
    }
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, 0);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return stream_call(stream, [&](Runtime& runtime) {
    if (wants_node(runtime, stream, flags)) {
      enqueue(runtime, stream, WaitAction{runtime.context.events.share(event)});
    } else {
      wait_for_event(runtime, event, stream);
    }
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return device_call([&](Runtime& runtime) { runtime.wait(record_of(runtime, event)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return device_call([&](Runtime& runtime) {
    require(runtime.query(record_of(runtime, event)), cudaErrorNotReady);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return device_call([&](Runtime& runtime) {
    require(milliseconds != nullptr);
    const auto command_of = [&](cudaEvent_t handle) {
      const CUevent_st& event = runtime.context.events[handle];
      require(event.capture.expired(), cudaErrorCapturedEvent);
      require(!event.captured);
      require(event.timed && event.command, cudaErrorInvalidResourceHandle);
      return event.command;
    };
    const std::array records{command_of(start), command_of(end)};
    for (const CommandPtr& record : records)
      require(record->ended() || runtime.query(record) || record->ended(), cudaErrorNotReady);
    const double cycles =
        static_cast<double>(records[1]->end) - static_cast<double>(records[0]->end);
    *milliseconds = static_cast<float>(cycles / (runtime.config().gpu.clock_mhz * 1e3));
  });
}
}

}  // namespace warpsim::cudart
