#pragma once

#include <cstdlib>

#include "show.h"

__global__ void stay_silent() {}
__global__ void print_if(bool wanted) {
  if (wanted) printf("printed\n");
}
__global__ void allocate_into(void** out) { *out = malloc(8); }

inline void compare_attributes() {
  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, 0);
  const auto differs = [](cudaDeviceAttr attribute, size_t property) {
    int value = -1;
    return cudaDeviceGetAttribute(&value, attribute, 0) != 0 || size_t(value) != property;
  };
  SHOW(differs(cudaDevAttrMaxTexture2DLinearWidth, p.maxTexture2DLinear[0]));
  SHOW(differs(cudaDevAttrMaxTexture2DLinearPitch, p.maxTexture2DLinear[2]));
  SHOW(differs(cudaDevAttrMemoryPoolsSupported, p.memoryPoolsSupported));
  SHOW(differs(cudaDevAttrHostRegisterReadOnlySupported, p.hostRegisterReadOnlySupported));
  SHOW(differs(cudaDevAttrPciBusId, p.pciBusID));
  SHOW(p.maxTexture2DLinear[1] > 0);
  int value = 0;
  SHOW_FOR((-1, 0, 1, 147, 148),
           cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(each), 0));
  SHOW(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
  SHOW(cudaGetDeviceProperties(nullptr, 0));
  SHOW(cudaGetDeviceProperties(&p, 1));
  SHOW(cudaChooseDevice(&value, nullptr));
  SHOW_RESULT(value, cudaChooseDevice(&value, &p));
}

inline void ask_bus() {
  char bus[32] = {};
  int device = -1;
  SHOW_RESULT(strlen(bus), cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
  SHOW_RESULT(device, cudaDeviceGetByPCIBusId(&device, bus));
  SHOW_RESULT(device, cudaDeviceGetByPCIBusId(&device, bus + 5));
  SHOW(cudaDeviceGetByPCIBusId(&device, "7777:77:17.0"));
  SHOW(cudaDeviceGetByPCIBusId(&device, "nonsense"));
  SHOW(cudaDeviceGetByPCIBusId(&device, nullptr));
  SHOW_FOR((-1, 0, 5, 12, 13), cudaDeviceGetPCIBusId(bus, each, 0));
  SHOW(cudaDeviceGetPCIBusId(bus, sizeof bus, 1));
  SHOW(cudaDeviceGetPCIBusId(nullptr, sizeof bus, 0));
}

inline void ask_device() {
  compare_attributes();
  ask_bus();
  int value = 0;
  unsigned flags = 0;
  SHOW_RESULT(value == CUDART_VERSION, cudaRuntimeGetVersion(&value));
  SHOW_RESULT(value >= CUDART_VERSION, cudaDriverGetVersion(&value));
  SHOW_FOR((-1, 0, 1), cudaSetDevice(each));
  SHOW_FOR((0, 1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64, 128, 256), cudaSetDeviceFlags(each));
  SHOW(cudaSetDeviceFlags(cudaDeviceScheduleYield));
  SHOW_RESULT(flags, cudaGetDeviceFlags(&flags));
  SHOW_FOR((-1, 0, 1), cudaInitDevice(each, 0, 0));
  SHOW_FOR((0, 1, 2), cudaInitDevice(0, 3, each));
  SHOW_RESULT(flags, cudaGetDeviceFlags(&flags));
  SHOW(cudaInitDevice(0, cudaDeviceScheduleSpin, cudaInitDeviceFlagsAreValid));
  SHOW_RESULT(flags, cudaGetDeviceFlags(&flags));
  int devices[] = {0, 0, 1};
  SHOW_FOR((-1, 0, 1, 2), cudaSetValidDevices(devices, each));
  SHOW(cudaSetValidDevices(devices + 2, 1));
  SHOW(cudaSetValidDevices(nullptr, 0));
  SHOW(cudaSetValidDevices(nullptr, 1));

  cudaFuncCache cache = cudaFuncCachePreferL1;
  SHOW_RESULT(cache, cudaDeviceGetCacheConfig(&cache));
  SHOW_FOR((-1, 4, 1), cudaDeviceSetCacheConfig(static_cast<cudaFuncCache>(each)));
  SHOW_RESULT(cache, cudaDeviceGetCacheConfig(&cache));
  cudaSharedMemConfig banks = cudaSharedMemBankSizeDefault;
  SHOW_RESULT(banks, cudaDeviceGetSharedMemConfig(&banks));
  SHOW_FOR((3, 2), cudaDeviceSetSharedMemConfig(static_cast<cudaSharedMemConfig>(each)));
  SHOW_RESULT(banks, cudaDeviceGetSharedMemConfig(&banks));
  SHOW(cudaCtxResetPersistingL2Cache());
  SHOW(cudaDeviceReset());
  SHOW_RESULT(cache, cudaDeviceGetCacheConfig(&cache));
  for (const int code : {5, 34, 46, 200, 209, 222, 500, 714, 718, 800, 900, 912, 10000})
    printf("%d is %s\n", code, cudaGetErrorName(static_cast<cudaError_t>(code)));
}

inline void set_limits() {
  size_t value = 0;
  const auto set_and_get = [&](cudaLimit limit, size_t wanted) {
    const cudaError_t error = cudaDeviceSetLimit(limit, wanted);
    return error != cudaSuccess ? error : cudaDeviceGetLimit(&value, limit);
  };
  SHOW_FOR((-1, 0, 1, 2, 3, 4, 5, 6, 99), cudaDeviceGetLimit(&value, static_cast<cudaLimit>(each)));
  SHOW_FOR((-1, 3, 99), cudaDeviceSetLimit(static_cast<cudaLimit>(each), 2));
  SHOW(cudaDeviceGetLimit(nullptr, cudaLimitStackSize));
  SHOW_RESULT(value, cudaDeviceGetLimit(&value, cudaLimitStackSize));
  SHOW_RESULT(value, cudaDeviceGetLimit(&value, cudaLimitMallocHeapSize));
  SHOW_RESULT(value, cudaDeviceGetLimit(&value, cudaLimitDevRuntimePendingLaunchCount));
  SHOW_RESULT(value, cudaDeviceGetLimit(&value, cudaLimitMaxL2FetchGranularity));
  SHOW_RESULT(value, set_and_get(cudaLimitStackSize, 2001));
  SHOW_RESULT(value, set_and_get(cudaLimitStackSize, 1 << 20));
  SHOW_RESULT(value, set_and_get(cudaLimitMallocHeapSize, 16 << 20));
  SHOW_RESULT(value, set_and_get(cudaLimitMallocHeapSize, 5000));
  SHOW_RESULT(value, set_and_get(cudaLimitMallocHeapSize, 5000001));
  SHOW_RESULT(value, set_and_get(cudaLimitPrintfFifoSize, 5000));
  SHOW_RESULT(value, set_and_get(cudaLimitPrintfFifoSize, 16 << 20));
  SHOW_RESULT(value, set_and_get(cudaLimitDevRuntimePendingLaunchCount, 4096));
  SHOW_RESULT(value, set_and_get(cudaLimitPersistingL2CacheSize, 0));
  SHOW_RESULT(value, set_and_get(cudaLimitPersistingL2CacheSize, 1 << 30));
  for (const size_t bytes : {0, 33, 128, 129})
    SHOW_RESULT(value, set_and_get(cudaLimitMaxL2FetchGranularity, bytes));

  const auto resize = [](cudaLimit limit) {
    cudaDeviceSynchronize();
    return cudaDeviceSetLimit(limit, 32 << 20);
  };
  stay_silent<<<1, 1>>>();
  SHOW(resize(cudaLimitPrintfFifoSize));
  print_if<<<1, 1>>>(false);
  SHOW(resize(cudaLimitPrintfFifoSize));
  SHOW(resize(cudaLimitMallocHeapSize));
  allocate_into<<<1, 1>>>(reinterpret_cast<void**>(device_bytes(8)));
  SHOW(resize(cudaLimitMallocHeapSize));
}
