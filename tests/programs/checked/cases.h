// The list of cases, and what they share.
#pragma once
#include <cooperative_groups.h>
#include <cuda_runtime.h>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace cg = cooperative_groups;

constexpr int kThreads = 128, kBlocks = 4, kCount = kThreads * kBlocks;
constexpr unsigned kAllLanes = 0xffffffff;

struct Case {
  const char* name;
  void (*run)();
};

inline std::vector<Case>& cases() {
  static std::vector<Case> list;
  return list;
}

inline bool add_case(const char* name, void (*run)()) {
  cases().push_back({name, run});
  return true;
}

#define CASE(name)                                               \
  static void run_##name();                                      \
  static const bool added_##name = add_case(#name, &run_##name); \
  static void run_##name()

// Two cases from one body: NAME has the defect, and sound_NAME, where kSound is true, its repair.
#define TWINS(name)                                                                       \
  template <bool kSound>                                                                  \
  static void run_##name();                                                               \
  static const bool added_##name =                                                        \
      add_case(#name, &run_##name<false>) && add_case("sound_" #name, &run_##name<true>); \
  template <bool kSound>                                                                  \
  static void run_##name()

#define CHECK(call)                                        \
  do {                                                     \
    const cudaError_t status = (call);                     \
    if (status != cudaSuccess) {                           \
      printf("%s: %s\n", #call, cudaGetErrorName(status)); \
      exit(1);                                             \
    }                                                      \
  } while (0)

// An allocation of exactly `count` elements.
template <class T = int>
class Buffer {
 public:
  // Leaves the memory unwritten.
  explicit Buffer(int count) : count_(count) { CHECK(cudaMalloc(&data_, bytes())); }

  template <class F>
  Buffer(int count, F value_at) : Buffer(count) {
    std::vector<T> host(count);
    for (int i = 0; i < count; i++) host[i] = value_at(i);
    CHECK(cudaMemcpy(data_, host.data(), bytes(), cudaMemcpyHostToDevice));
  }

  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  ~Buffer() {
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(data_));
  }

  operator T*() const { return data_; }
  size_t bytes() const { return count_ * sizeof(T); }

  // Ends the program unless each element i equals value_at(i).
  template <class F>
  void expect(F value_at) const {
    std::vector<T> host(count_);
    CHECK(cudaMemcpy(host.data(), data_, bytes(), cudaMemcpyDeviceToHost));
    for (int i = 0; i < count_; i++) {
      if (host[i] == static_cast<T>(value_at(i))) continue;
      printf("FAIL: element %d is %g, not %g\n", i, double(host[i]), double(value_at(i)));
      exit(1);
    }
  }

 private:
  T* data_ = nullptr;
  int count_;
};

// Waits for the default stream, as that does for it, but not for another of its kind.
class Stream {
 public:
  Stream() { CHECK(cudaStreamCreate(&stream_)); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { CHECK(cudaStreamDestroy(stream_)); }

  operator cudaStream_t() const { return stream_; }

  void wait_for(cudaStream_t other) const {
    cudaEvent_t event;
    CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    CHECK(cudaEventRecord(event, other));
    CHECK(cudaStreamWaitEvent(stream_, event, 0));
    CHECK(cudaEventDestroy(event));
  }

 private:
  cudaStream_t stream_ = nullptr;
};

// Contents of buffers.
inline int zero(int) { return 0; }
inline int ramp(int i) { return i; }
inline int reversed(int i) { return kThreads - 1 - i; }
inline auto all(int value) {
  return [value](int) { return value; };
}

constexpr int sum_below(int n) { return n * (n - 1) / 2; }

__device__ inline int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Named barriers, each for all kThreads threads of a block.
#define BARRIER_SYNC(id) asm volatile("bar.sync %0, %1;" ::"n"(id), "n"(kThreads) : "memory")
#define BARRIER_ARRIVE(id) asm volatile("bar.arrive %0, %1;" ::"n"(id), "n"(kThreads) : "memory")

// Kernels that only set the scene.
__global__ void write_ramp(int* out) { out[global_index()] = global_index(); }
__global__ void add_one(const int* in, int* out) { out[global_index()] = in[global_index()] + 1; }
__global__ void allocate_on_device(int** block, int count) {
  *block = static_cast<int*>(malloc(count * sizeof(int)));
}
__global__ void free_on_device(int** block) { free(*block); }
