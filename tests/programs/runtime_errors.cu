// Prints what the runtime answers to misuse. runtime_errors.out was recorded on an H100.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

#define SHOW(call) show(#call, call)

static void show(const char* what, cudaError_t error) {
  printf("%s: %d %s (%s)\n", what, static_cast<int>(error), cudaGetErrorName(error),
         cudaGetErrorString(error));
}

__device__ int symbol[4];

__global__ void __launch_bounds__(64) bounded(int* out) { *out = 1; }

static void not_a_kernel() {}

static void misuse_memory(int* device) {
  int host[8] = {};
  void* pointer = nullptr;
  SHOW(cudaMalloc(nullptr, 4));
  SHOW(cudaMalloc(&pointer, 0));
  printf("an empty allocation is null: %d\n", static_cast<int>(pointer == nullptr));
  SHOW(cudaFree(device + 1));
  SHOW(cudaFree(host));
  SHOW(cudaFreeHost(host));
  SHOW(cudaFreeHost(device));
  SHOW(cudaMemcpy(device, host, 0, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device + 255, host, 8, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, device + 255, 8, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, host + 4, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(host, host + 4, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, device + 8, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpy(device, device + 8, 4, cudaMemcpyDeviceToHost));
  SHOW(cudaMemcpy(device, host, 4, cudaMemcpyDeviceToDevice));
  SHOW(cudaMemcpy(host, device, 4, cudaMemcpyDefault));
  SHOW(cudaMemset(device, 0, 1028));
  SHOW(cudaMemset(host, 0, 4));
  SHOW(cudaMemcpyToSymbol(host, host, 4));
  SHOW(cudaMemcpyToSymbol(symbol, host, 4, 16));
  SHOW(cudaMemcpyToSymbol(symbol, host, 4, 0, cudaMemcpyDeviceToHost));
  SHOW(cudaMallocManaged(&pointer, 0));
  SHOW(cudaHostUnregister(host));
  SHOW(cudaHostGetDevicePointer(&pointer, host, 0));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostRegister(host, sizeof host, 0));
  SHOW(cudaHostUnregister(host));
}

static void misuse_events() {
  cudaEvent_t timed = nullptr;
  cudaEvent_t untimed = nullptr;
  cudaEvent_t unrecorded = nullptr;
  cudaEventCreate(&timed);
  cudaEventCreate(&unrecorded);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  cudaEventRecord(timed);
  cudaEventRecord(untimed);
  cudaDeviceSynchronize();
  float milliseconds = 0;
  SHOW(cudaEventElapsedTime(&milliseconds, timed, untimed));
  SHOW(cudaEventElapsedTime(&milliseconds, timed, unrecorded));
  SHOW(cudaEventElapsedTime(nullptr, timed, timed));
  SHOW(cudaEventQuery(unrecorded));
  SHOW(cudaEventRecord(nullptr));
  SHOW(cudaStreamDestroy(nullptr));
}

int main() {
  int* device = nullptr;
  cudaMalloc(&device, 1024);
  misuse_memory(device);
  misuse_events();
  int value = 0;
  SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 7));
  SHOW(cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(9999), 0));
  SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
  cudaGetLastError();
  bounded<<<1, 128>>>(device);
  show("a block over __launch_bounds__", cudaGetLastError());
  void* arguments[] = {&device};
  SHOW(cudaLaunchKernel(reinterpret_cast<const void*>(not_a_kernel), 1, 1, arguments, 0, nullptr));
  show("an unknown code", static_cast<cudaError_t>(12345));
}
