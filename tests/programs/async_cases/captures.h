#pragma once

#include <functional>
#include <thread>

#include "tools.h"

inline int capture_status(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  const int error = cudaStreamIsCapturing(stream, &status);
  return error != 0 ? -error : status;
}

inline void capture_streams() {
  int* number = pinned_number();
  char* device = device_bytes(64);
  cudaStream_t stream = new_stream();
  cudaStream_t side = new_stream();
  cudaEvent_t event = new_event();
  cudaGraph_t graph = nullptr;
  SHOW(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(stream, &graph));
  SHOW_FOR((3, 0, 0), cudaStreamBeginCapture(stream, static_cast<cudaStreamCaptureMode>(each)));
  SHOW(capture_status(stream));
  SHOW(cudaStreamEndCapture(stream, &graph));

  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  SHOW(capture_status(nullptr));
  append<<<1, 1, 0, stream>>>(number, 1);
  cudaEventRecord(event, stream);
  cudaStreamWaitEvent(side, event);
  SHOW(capture_status(side));
  cudaMemsetAsync(device, 0, 64, side);
  cudaMemcpyAsync(device, device + 32, 0, kWithin, side);
  cudaMemcpyAsync(device, device + 32, 32, kWithin, side);
  cudaLaunchHostFunc(
      stream, [](void* data) { ++*static_cast<int*>(data); }, number);
  cudaEventRecord(event, side);
  cudaStreamWaitEvent(stream, event);
  cudaEvent_t outside = new_event();
  SHOW(cudaEventRecordWithFlags(outside, stream, cudaEventRecordExternal));
  SHOW(cudaStreamWaitEvent(stream, outside, cudaEventWaitExternal));
  append<<<1, 1, 0, stream>>>(number, 3);
  SHOW(cudaStreamEndCapture(stream, &graph));
  SHOW(capture_status(side));
  describe("captured", graph);
  SHOW(*number);
  SHOW(run(instantiate(graph), number));
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventSynchronize(event));
  SHOW(cudaStreamWaitEvent(side, event));

  // A wait for an earlier node of the same stream, and a graph launched into a capture.
  cudaGraphExec_t exec = instantiate(graph);
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  append<<<1, 1, 0, cudaStreamPerThread>>>(number, 1);
  cudaEventRecord(event, cudaStreamPerThread);
  append<<<1, 1, 0, cudaStreamPerThread>>>(number, 2);
  cudaStreamWaitEvent(cudaStreamPerThread, event);
  append<<<1, 1, 0, cudaStreamPerThread>>>(number, 3);
  SHOW(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  describe("redundant wait", graph);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  SHOW(cudaGraphLaunch(exec, stream));
  SHOW(cudaStreamEndCapture(stream, &graph));
}

/// Shows what a call gives during a capture of `stream` in each mode, and what is left of that.
#define SHOW_IN_CAPTURE(...)                                                    \
  do {                                                                          \
    printf("%s:", #__VA_ARGS__);                                                \
    for (const int mode : {0, 1, 2}) {                                          \
      cudaStreamBeginCapture(stream, static_cast<cudaStreamCaptureMode>(mode)); \
      append<<<1, 1, 0, stream>>>(number, 1);                                   \
      cudaEventRecord(captured, stream);                                        \
      cudaGetLastError();                                                       \
      const int error = (__VA_ARGS__);                                          \
      const int status = capture_status(stream);                                \
      printf(" %d>%d>%d", error, status, cudaStreamEndCapture(stream, &graph)); \
    }                                                                           \
    printf("\n");                                                               \
  } while (false)

inline int in_another_thread(const std::function<int()>& call) {
  int error = 0;
  std::thread([&] { error = call(); }).join();
  return error;
}

inline void break_captures() {
  int* number = pinned_number();
  char* device = device_bytes(64);
  cudaStream_t stream = new_stream();
  cudaStream_t side = new_stream();
  cudaEvent_t captured = new_event();
  cudaEvent_t plain = new_event();
  cudaEvent_t unused = new_event();
  cudaEventRecord(plain, side);
  cudaGraph_t graph = nullptr;
  cudaGraph_t other = nullptr;
  void* pointer = nullptr;
  float milliseconds = 0;
  char text[4] = {};
  const auto launch = [&](cudaStream_t in, int threads) {
    append<<<1, threads, 0, in>>>(number, 1);
    return cudaGetLastError();
  };
  const auto allocate = [&] { return cudaMalloc(&pointer, 4); };
  const auto relaxed = [&] {
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    const int error = allocate();
    cudaThreadExchangeStreamCaptureMode(&mode);
    return error;
  };
  const auto merge = [&] {
    cudaStreamBeginCapture(side, cudaStreamCaptureModeRelaxed);
    const int error = cudaStreamWaitEvent(side, captured);
    return error * 1000 + cudaStreamEndCapture(side, &other);
  };
  const cudaStreamCallback_t callback = [](cudaStream_t, cudaError_t, void*) {};
  SHOW_IN_CAPTURE(cudaStreamSynchronize(stream));
  SHOW_IN_CAPTURE(cudaStreamQuery(stream));
  SHOW_IN_CAPTURE(cudaStreamSynchronize(side));
  SHOW_IN_CAPTURE(cudaStreamQuery(side));
  SHOW_IN_CAPTURE(cudaStreamSynchronize(nullptr));
  SHOW_IN_CAPTURE(cudaDeviceSynchronize());
  SHOW_IN_CAPTURE(cudaEventSynchronize(captured));
  SHOW_IN_CAPTURE(cudaEventQuery(captured));
  SHOW_IN_CAPTURE(cudaEventSynchronize(plain));
  SHOW_IN_CAPTURE(cudaEventQuery(plain));
  SHOW_IN_CAPTURE(cudaEventElapsedTime(&milliseconds, plain, captured));
  SHOW_IN_CAPTURE(cudaStreamWaitEvent(stream, plain));
  SHOW_IN_CAPTURE(cudaStreamWaitEvent(stream, unused));
  SHOW_IN_CAPTURE(cudaStreamWaitEvent(nullptr, captured));
  SHOW_IN_CAPTURE(cudaStreamWaitEvent(side, captured));
  SHOW_IN_CAPTURE((cudaStreamWaitEvent(side, captured), launch(side, 1)));
  SHOW_IN_CAPTURE((cudaStreamWaitEvent(side, captured), cudaStreamEndCapture(side, &other)));
  SHOW_IN_CAPTURE(merge());
  SHOW_IN_CAPTURE(launch(nullptr, 1));
  SHOW_IN_CAPTURE(launch(side, 1));
  SHOW_IN_CAPTURE(launch(stream, 2048));
  SHOW_IN_CAPTURE((cudaStreamQuery(stream), launch(stream, 1)));
  SHOW_IN_CAPTURE((cudaStreamQuery(stream), cudaStreamQuery(stream)));
  SHOW_IN_CAPTURE(cudaMemcpy(text, device, 4, kOut));
  SHOW_IN_CAPTURE(cudaMemset(device, 0, 4));
  SHOW_IN_CAPTURE(cudaMemcpyAsync(text, device, 4, kOut, stream));
  SHOW_IN_CAPTURE(cudaMemcpyAsync(text, device, 4, kOut, side));
  SHOW_IN_CAPTURE(cudaStreamAddCallback(stream, callback, nullptr, 0));
  SHOW_IN_CAPTURE(allocate());
  SHOW_IN_CAPTURE(relaxed());
  SHOW_IN_CAPTURE(in_another_thread(allocate));
  SHOW_IN_CAPTURE(cudaMallocHost(&pointer, 4));
  SHOW_IN_CAPTURE(cudaMallocManaged(&pointer, 4));
  SHOW_IN_CAPTURE(cudaMallocAsync(&pointer, 4, side));
  SHOW_IN_CAPTURE(cudaFreeAsync(device, stream));
  SHOW_IN_CAPTURE(cudaFree(nullptr));
  SHOW_IN_CAPTURE(cudaFree(device));
  SHOW_IN_CAPTURE(in_another_thread([&] { return cudaStreamEndCapture(stream, &other); }));
  stream = new_stream(cudaStreamNonBlocking);
  SHOW_IN_CAPTURE(launch(nullptr, 1));
  SHOW_IN_CAPTURE(cudaMemcpy(text, number, 4, cudaMemcpyDefault));
}

inline void steer_captures() {
  int* number = pinned_number();
  cudaStream_t stream = new_stream();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t first = add_append(graph, number, 1);
  SHOW(cudaStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1,
                                     cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, stream>>>(number, 2);
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  unsigned long long id = 0;
  cudaGraph_t growing = nullptr;
  const cudaGraphNode_t* last = nullptr;
  size_t count = 0;
  SHOW_RESULT(count,
              cudaStreamGetCaptureInfo(stream, &status, &id, &growing, &last, nullptr, &count));
  SHOW(growing == graph);
  cudaGraphNode_t by_hand = add_append(graph, number, 3, last[0]);
  SHOW_FOR((2, 1), cudaStreamUpdateCaptureDependencies(stream, &by_hand, nullptr, 1, each));
  append<<<1, 1, 0, stream>>>(number, 4);
  SHOW(cudaGraphDestroy(graph));
  SHOW_RESULT(growing == graph, cudaStreamEndCapture(stream, &growing));
  describe("steered", graph);
  SHOW(run(instantiate(graph), number));
  SHOW(cudaStreamUpdateCaptureDependencies(stream, &by_hand, nullptr, 1, 0));
}
