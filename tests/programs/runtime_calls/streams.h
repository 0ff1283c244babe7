#pragma once

#include "show.h"

inline void set_stream_attributes(cudaStream_t stream, cudaStream_t other) {
  cudaStreamAttrValue value = {};
  const auto id = [](int number) { return static_cast<cudaStreamAttrID>(number); };
  SHOW_FOR((0, 1, 2, 3, 4, 5, 6, 8, 9, 10, 99), cudaStreamGetAttribute(stream, id(each), &value));
  SHOW_RESULT(value.syncPolicy,
              cudaStreamGetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
  value = {};
  SHOW_FOR((0, 1, 2, 3, 4, 5, 6, 8, 9, 10, 99), cudaStreamSetAttribute(stream, id(each), &value));
  const auto set_policy = [&](int policy) {
    value.syncPolicy = static_cast<cudaSynchronizationPolicy>(policy);
    return cudaStreamSetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value);
  };
  SHOW_FOR((5, 3), set_policy(each));
  SHOW(cudaStreamCopyAttributes(other, stream));
  value = {};
  SHOW_RESULT(value.syncPolicy,
              cudaStreamGetAttribute(other, cudaStreamAttributeSynchronizationPolicy, &value));
  value.accessPolicyWindow = {device_bytes(64), 0, 2, cudaAccessPropertyNormal,
                              cudaAccessPropertyNormal};
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
}

inline void use_streams() {
  cudaStream_t stream = nullptr;
  cudaStream_t other = nullptr;
  unsigned flags = 0;
  int value = -1;
  SHOW_FOR((2, 0, 1), cudaStreamCreateWithFlags(&stream, each));
  SHOW_FOR((2, 0), cudaStreamCreateWithPriority(&other, each, 99));
  SHOW_RESULT(value, cudaStreamGetPriority(other, &value));
  SHOW_RESULT(flags, cudaStreamGetFlags(stream, &flags));
  SHOW_RESULT(flags, cudaStreamGetFlags(cudaStreamPerThread, &flags));
  SHOW_RESULT(value, cudaStreamGetDevice(stream, &value));
  const auto id_of = [](cudaStream_t handle) {
    unsigned long long id = 0;
    return cudaStreamGetId(handle, &id) == cudaSuccess ? id : ~0ULL;
  };
  SHOW(id_of(stream) == id_of(stream));
  SHOW(id_of(stream) == id_of(other));
  SHOW(id_of(stream) == id_of(nullptr));
  SHOW(id_of(cudaStreamLegacy) == id_of(nullptr));
  SHOW(id_of(cudaStreamPerThread) == id_of(nullptr));
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusActive;
  SHOW_RESULT(status, cudaStreamGetCaptureInfo(stream, &status));
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  SHOW_RESULT(mode, cudaThreadExchangeStreamCaptureMode(&mode));
  SHOW_RESULT(mode, cudaThreadExchangeStreamCaptureMode(&mode));
  mode = static_cast<cudaStreamCaptureMode>(3);
  SHOW(cudaThreadExchangeStreamCaptureMode(&mode));
  SHOW(cudaStreamDestroy(cudaStreamLegacy));
  SHOW(cudaStreamDestroy(cudaStreamPerThread));
  SHOW(cudaLaunchHostFunc(stream, nullptr, nullptr));
  SHOW(cudaStreamAddCallback(stream, nullptr, nullptr, 0));
  set_stream_attributes(stream, other);
}

inline void use_events() {
  cudaEvent_t event = nullptr;
  SHOW_FOR((0, 1, 2, 3, 4, 5, 6, 7, 8, 128), cudaEventCreateWithFlags(&event, each));
  SHOW(cudaEventCreate(nullptr));
  cudaEventCreate(&event);
  SHOW_FOR((0, 1, 2), cudaEventRecordWithFlags(event, nullptr, each));
  SHOW_FOR((0, 1, 2), cudaStreamWaitEvent(nullptr, event, each));
  SHOW(cudaStreamWaitEvent(nullptr, nullptr));
  SHOW(cudaEventQuery(nullptr));
  SHOW(cudaEventSynchronize(nullptr));
  SHOW(cudaEventDestroy(nullptr));
  float milliseconds = 0;
  SHOW(cudaEventElapsedTime(&milliseconds, event, nullptr));
  SHOW(cudaEventElapsedTime(nullptr, nullptr, nullptr));
}
