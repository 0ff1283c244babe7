#pragma once

#include "show.h"

extern "C" __global__ void put(char tag, int* out, short value) { *out = tag + value; }
__global__ void __launch_bounds__(128) bounded() {}
__global__ void with_shared(int* out) {
  __shared__ volatile int words[256];
  words[threadIdx.x] = 1;
  *out = words[0];
}
__global__ void store_wildly() { *reinterpret_cast<volatile int*>(8) = 1; }

inline void not_a_kernel() {}

template <class Function>
const void* untyped(Function* function) {
  return reinterpret_cast<const void*>(function);
}

inline void set_kernel_attributes() {
  const auto set = [](int attribute, int value) {
    return cudaFuncSetAttribute(with_shared, static_cast<cudaFuncAttribute>(attribute), value);
  };
  cudaFuncAttributes found = {};
  SHOW_RESULT(found.preferredShmemCarveout, cudaFuncGetAttributes(&found, with_shared));
  SHOW_FOR((-1, 0, 7, 10, 16, 999), set(each, 1));
  SHOW_FOR((-2, -1, 0, 100, 101, 50), set(cudaFuncAttributePreferredSharedMemoryCarveout, each));
  SHOW_FOR((-1, 1, 0), set(cudaFuncAttributeRequiredClusterWidth, each));
  SHOW_FOR((-1, 0, 2, 1), set(cudaFuncAttributeNonPortableClusterSizeAllowed, each));
  SHOW_FOR((-1, 3, 2), set(cudaFuncAttributeClusterSchedulingPolicyPreference, each));
  SHOW_RESULT(found.preferredShmemCarveout, cudaFuncGetAttributes(&found, with_shared));
  SHOW(found.nonPortableClusterSizeAllowed);
  SHOW(found.clusterSchedulingPolicyPreference);
  SHOW(cudaFuncGetAttributes(nullptr, with_shared));
  SHOW_FOR((4, 1), cudaFuncSetCacheConfig(with_shared, static_cast<cudaFuncCache>(each)));

  const char* name = "";
  size_t offset = 0;
  size_t bytes = 0;
  SHOW(cudaFuncGetName(&name, untyped(put)));
  printf("%s\n", name);
  SHOW(cudaFuncGetName(&name, untyped(with_shared)));
  printf("%s\n", name);
  SHOW(cudaFuncGetName(nullptr, untyped(put)));
  for (size_t i = 0; i < 4; ++i)
    SHOW_RESULT(100 * offset + bytes, cudaFuncGetParamInfo(untyped(put), i, &offset, &bytes));
  SHOW(cudaFuncGetParamInfo(untyped(put), 0, &offset, nullptr));
  SHOW(cudaFuncGetParamInfo(untyped(put), 0, nullptr, &bytes));
  cudaKernel_t handle = nullptr;
  SHOW(cudaGetKernel(&handle, untyped(with_shared)));
  SHOW_FOR((1, 0), cudaKernelSetAttributeForDevice(
                       handle, cudaFuncAttributePreferredSharedMemoryCarveout, 25, each));
  int value = 0;
  for (const void* wrong : {untyped(not_a_kernel), untyped<void>(nullptr)}) {
    SHOW(cudaFuncGetAttributes(&found, wrong));
    SHOW(cudaFuncSetAttribute(wrong, cudaFuncAttributeMaxDynamicSharedMemorySize, 0));
    SHOW(cudaFuncSetCacheConfig(wrong, cudaFuncCachePreferNone));
    SHOW(cudaFuncSetSharedMemConfig(wrong, cudaSharedMemBankSizeDefault));
    SHOW(cudaFuncGetName(&name, wrong));
    SHOW(cudaGetKernel(&handle, wrong));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, wrong, 32, 0));
    SHOW(cudaLaunchKernel(wrong, 1, 1, nullptr, 0, nullptr));
  }
}

inline void ask_occupancy() {
  cudaFuncSetAttribute(with_shared, cudaFuncAttributePreferredSharedMemoryCarveout, -1);
  int blocks = 0;
  size_t bytes = 0;
  for (const int threads : {-1, 0, 128, 256, 1024, 1025, 2048})
    SHOW_RESULT(blocks,
                cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, threads, 0));
  SHOW_FOR((0, 1, 2),
           cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, bounded, 32, 0, each));
  for (const int wanted : {-1, 0, 1, 2, 4, 5, 7, 16, 17, 33})
    SHOW_RESULT(bytes, cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, with_shared, wanted, 128));
  SHOW_FOR((0, 1024, 1025),
           cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, with_shared, 1, each));
  cudaFuncSetAttribute(with_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 200 << 10);
  for (const int wanted : {1, 2, 3})
    SHOW_RESULT(bytes, cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, with_shared, wanted, 128));
}

inline void launch_with_attributes() {
  int* out = reinterpret_cast<int*>(device_bytes(4));
  cudaLaunchAttribute attribute = {};
  cudaLaunchConfig_t config = {};
  config.gridDim = 3;
  config.blockDim = 1;
  config.attrs = &attribute;
  config.numAttrs = 1;
  const auto launch = [&](int id) {
    attribute.id = static_cast<cudaLaunchAttributeID>(id);
    return cudaLaunchKernelEx(&config, put, 1, out, id);
  };
  SHOW_FOR((-1, 0, 1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 14, 99), launch(each));
  attribute.val.clusterDim = {2, 1, 1};
  SHOW(launch(cudaLaunchAttributeClusterDimension));
  attribute.val.clusterDim = {1, 0, 1};
  SHOW(launch(cudaLaunchAttributeClusterDimension));
  attribute.val.clusterDim = {1, 1, 1};
  SHOW(launch(cudaLaunchAttributeClusterDimension));
  int value = 0;
  SHOW_RESULT(value, cudaMemcpy(&value, out, sizeof value, kOut));
  attribute.val = {};
  attribute.val.sharedMemCarveout = 101;
  SHOW(launch(cudaLaunchAttributePreferredSharedMemoryCarveout));
  attribute.val = {};
  for (const unsigned flags : {cudaEventDefault, cudaEventDisableTiming}) {
    cudaEventCreateWithFlags(&attribute.val.launchCompletionEvent.event, flags);
    SHOW_FOR((7, 12), launch(each));
    SHOW(cudaEventSynchronize(attribute.val.launchCompletionEvent.event));
  }
}

inline void call_after_a_fault() {
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  cudaStreamCreate(&stream);
  cudaEventCreate(&event);
  char* device = device_bytes(4);
  store_wildly<<<1, 1>>>();
  SHOW(cudaDeviceSynchronize());
  SHOW(cudaPeekAtLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaGetLastError());
  SHOW(cudaPeekAtLastError());
  int value = 0;
  unsigned flags = 0;
  size_t bytes = 0;
  cudaDeviceProp properties;
  cudaPointerAttributes attributes;
  SHOW(cudaGetDevice(&value));
  SHOW(cudaGetDeviceCount(&value));
  SHOW(cudaSetDevice(0));
  SHOW(cudaInitDevice(0, 0, 0));
  SHOW(cudaGetDeviceFlags(&flags));
  SHOW(cudaSetDeviceFlags(0));
  SHOW(cudaGetDeviceProperties(&properties, 0));
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
  SHOW(cudaDeviceGetStreamPriorityRange(&value, &value));
  SHOW(cudaDeviceGetLimit(&bytes, cudaLimitStackSize));
  SHOW(cudaMemGetInfo(&bytes, &bytes));
  SHOW(cudaPointerGetAttributes(&attributes, device));
  SHOW(cudaFree(nullptr));
  SHOW(cudaFree(device));
  SHOW(cudaEventQuery(event));
  SHOW(cudaEventDestroy(event));
  SHOW(cudaStreamGetFlags(stream, &flags));
  SHOW(cudaStreamDestroy(stream));
  bounded<<<1, 1>>>();
  SHOW(cudaGetLastError());
}
