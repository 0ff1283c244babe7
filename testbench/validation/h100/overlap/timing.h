// Harness of the overlap suite. Every figure is in microseconds between two events.
#pragma once
#include <functional>
#include "../micro/micro.h"

// Spins for a time that does not depend on the SMs' clock.
__global__ void pause_for(unsigned nanoseconds) {
  const auto now = [] {
    unsigned long long time;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
  };
  for (const unsigned long long start = now(); now() - start < nanoseconds;) __nanosleep(100);
}

inline cudaStream_t new_stream(int priority = 0) {
  cudaStream_t stream;
  CK(cudaStreamCreateWithPriority(&stream, cudaStreamDefault, priority));
  return stream;
}

inline cudaEvent_t new_event(unsigned flags = cudaEventDisableTiming) {
  cudaEvent_t event;
  CK(cudaEventCreateWithFlags(&event, flags));
  return event;
}

template <class T>
T* pinned_ones(size_t n) {
  T* p;
  CK(cudaMallocHost(&p, n * sizeof(T)));
  std::fill_n(p, n, T{1});
  return p;
}

// The last of RUNS runs: 2 by default. Silicon takes longer to settle, and was recorded with 30.
// With `held_ns`, the device waits that long first, so that the host is ahead and does not count.
inline double elapsed(const std::function<void()>& work, cudaStream_t stream = nullptr,
                      unsigned held_ns = 0) {
  static cudaEvent_t start = new_event(0);
  static cudaEvent_t end = new_event(0);
  const char* runs = getenv("RUNS");
  float milliseconds = 0;
  for (int run = runs != nullptr ? atoi(runs) : 2; run > 0; run--) {
    if (held_ns != 0) pause_for<<<1, 1, 0, stream>>>(held_ns);
    CK(cudaEventRecord(start, stream));
    work();
    CK(cudaEventRecord(end, stream));
    CK(cudaDeviceSynchronize());
    CK(cudaEventElapsedTime(&milliseconds, start, end));
  }
  return 1000.0 * milliseconds;
}

inline cudaGraphExec_t graph_of(cudaStream_t stream, const std::function<void()>& work) {
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  CK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  work();
  CK(cudaStreamEndCapture(stream, &graph));
  CK(cudaGraphInstantiate(&exec, graph, 0));
  return exec;
}
