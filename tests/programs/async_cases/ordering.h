#pragma once

#include "tools.h"

inline void ask_for_overlap() {
  int value = 0;
  int least = 0;
  SHOW_RESULT(value, cudaDeviceGetAttribute(&value, cudaDevAttrConcurrentKernels, 0));
  SHOW_RESULT(value, cudaDeviceGetAttribute(&value, cudaDevAttrGpuOverlap, 0));
  SHOW_RESULT(value, cudaDeviceGetAttribute(&value, cudaDevAttrAsyncEngineCount, 0));
  SHOW_RESULT(value, cudaDeviceGetAttribute(&value, cudaDevAttrStreamPrioritiesSupported, 0));
  SHOW_RESULT(value, cudaDeviceGetAttribute(&value, cudaDevAttrMemoryPoolsSupported, 0));
  SHOW_RESULT(value, cudaDeviceGetAttribute(&value, cudaDevAttrConcurrentManagedAccess, 0));
  SHOW_RESULT(least * 100 + value, cudaDeviceGetStreamPriorityRange(&least, &value));
  cudaStream_t stream = nullptr;
  for (const int priority : {1, -1, -99}) {
    cudaStreamCreateWithPriority(&stream, 0, priority);
    SHOW_RESULT(value, cudaStreamGetPriority(stream, &value));
  }
  cudaStreamAttrValue attribute = {};
  SHOW_RESULT(attribute.priority,
              cudaStreamGetAttribute(stream, cudaStreamAttributePriority, &attribute));
  attribute.priority = -2;
  SHOW(cudaStreamSetAttribute(stream, cudaStreamAttributePriority, &attribute));
  SHOW_RESULT(value, cudaStreamGetPriority(stream, &value));
}

inline void order_streams() {
  Gate gate;
  int* number = pinned_number();
  cudaStream_t blocking = new_stream();
  cudaStream_t other = new_stream();
  cudaStream_t free_running = new_stream(cudaStreamNonBlocking);

  gate.close(blocking);
  SHOW(cudaStreamQuery(blocking));
  SHOW(cudaPeekAtLastError());
  SHOW(cudaStreamQuery(other));
  SHOW(cudaStreamQuery(nullptr));
  append<<<1, 1, 0, other>>>(number, 1);
  SHOW_RESULT(*number, cudaStreamSynchronize(other));
  append<<<1, 1>>>(number, 3);
  SHOW(cudaStreamQuery(other));
  append<<<1, 1, 0, cudaStreamPerThread>>>(number, 4);
  append<<<1, 1, 0, free_running>>>(number, 2);
  SHOW_RESULT(*number, cudaStreamSynchronize(free_running));
  SHOW(cudaStreamQuery(cudaStreamPerThread));
  SHOW(cudaStreamDestroy(blocking));
  gate.open();
  SHOW(*number);

  gate.close(free_running);
  SHOW(cudaStreamSynchronize(nullptr));
  SHOW(cudaMemcpy(device_bytes(4), number, sizeof *number, kIn));
  gate.open();
}

inline void order_events() {
  Gate gate;
  int* number = pinned_number();
  cudaStream_t first = new_stream();
  cudaStream_t second = new_stream();
  cudaEvent_t early = new_event();
  cudaEvent_t late = new_event();
  float milliseconds = 0;
  SHOW(cudaEventQuery(early));
  SHOW(cudaStreamWaitEvent(first, early));
  cudaEventRecord(early, first);
  gate.close(first);
  append<<<1, 1, 0, first>>>(number, 1);
  cudaEventRecord(late, first);
  SHOW(cudaEventSynchronize(early));
  SHOW(cudaEventQuery(late));
  SHOW(cudaEventElapsedTime(&milliseconds, early, late));
  SHOW(cudaPeekAtLastError());
  // The wait is for the record that came before it, whatever becomes of the event.
  cudaStreamWaitEvent(second, late);
  append<<<1, 1, 0, second>>>(number, 2);
  cudaEventRecord(late, new_stream());
  SHOW(cudaEventSynchronize(late));
  SHOW(cudaEventDestroy(late));
  SHOW(cudaStreamQuery(second));
  gate.open();
  SHOW(*number);
}

inline void call_back() {
  Gate gate;
  int* number = pinned_number();
  cudaStream_t stream = new_stream();
  const cudaHostFn_t append_5 = [](void* data) {
    int& value = *static_cast<int*>(data);
    value = value * 10 + 5;
  };
  gate.close(stream);
  append<<<1, 1, 0, stream>>>(number, 1);
  SHOW_RESULT(*number, cudaLaunchHostFunc(stream, append_5, number));
  append<<<1, 1, 0, stream>>>(number, 2);
  gate.open();
  SHOW(*number);
  const cudaHostFn_t call_cuda = [](void* /*data*/) {
    void* pointer = nullptr;
    SHOW(cudaMalloc(&pointer, 4));
    SHOW(cudaDeviceSynchronize());
  };
  cudaLaunchHostFunc(stream, call_cuda, nullptr);
  const cudaStreamCallback_t show = [](cudaStream_t own, cudaError_t status, void* expected) {
    SHOW(own == expected);
    SHOW(status);
  };
  cudaStreamAddCallback(stream, show, stream, 0);
  cudaStreamAddCallback(nullptr, show, nullptr, 0);
  SHOW(cudaDeviceSynchronize());
}

inline void copy_pageable() {
  Gate gate;
  cudaStream_t stream = new_stream();
  char* device = device_bytes(8);
  char text[8] = "before";
  gate.close(stream);
  SHOW(cudaMemcpyAsync(device, text, sizeof text, kIn, stream));
  strcpy(text, "after");
  gate.open();
  SHOW(cudaMemcpyAsync(text, device, sizeof text, kOut, stream));
  puts(text);
  gate.close(nullptr);
  SHOW(cudaMemset(device, 'x', 2));
  SHOW(cudaMemcpy(device + 4, device, 2, kWithin));
  gate.open();
  cudaMemcpy(text, device, sizeof text, kOut);
  puts(text);
}

inline void call_back_after_a_fault() {
  Gate gate;
  int* number = pinned_number();
  cudaStream_t stream = new_stream();
  cudaEvent_t event = new_event();
  static volatile int status = -1;
  gate.close(stream);
  append<<<1, 1, 0, stream>>>(nullptr, 1);
  append<<<1, 1, 0, stream>>>(number, 1);
  cudaLaunchHostFunc(
      stream, [](void* /*data*/) { puts("a host function ran after a fault"); }, nullptr);
  cudaStreamAddCallback(
      stream, [](cudaStream_t /*own*/, cudaError_t error, void* /*data*/) { status = error; },
      nullptr, 0);
  cudaEventRecord(event, stream);
  SHOW(cudaGetLastError());
  gate.open();
  SHOW(cudaEventQuery(event));
  SHOW(cudaStreamQuery(stream));
  SHOW(*number);
  for (long spins = 0; status < 0 && spins < 4000000000; ++spins) {
  }
  SHOW(status);
}
