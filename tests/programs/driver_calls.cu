// The driver API, call by call. driver_calls.out is what an H200, which has the same SMs as an
// H100, printed.
#include <cuda_runtime.h>

#include <thread>

#include "driver_calls/common.h"
#include "driver_calls/graphs.h"
#include "driver_calls/memory.h"
#include "driver_calls/modules.h"
#include "driver_calls/textures.h"

__global__ void twice(int* data) { data[threadIdx.x] *= 2; }

static void try_before_any_context() {
  int count = 0;
  CUdevice device = 0;
  CUdeviceptr address = 0;
  CUcontext context = nullptr;
  CUstream stream = nullptr;
  const char* name = nullptr;
  SHOW(cuDeviceGetCount(&count));
  SHOW(cuGetErrorName(CUDA_ERROR_INVALID_PTX, &name));
  puts(name);
  SHOW(cuGetErrorName(static_cast<CUresult>(12345), &name));
  SHOW(cuInit(1));
  SHOW(cuInit(0));
  SHOW(cuDeviceGet(&device, 99));
  SHOW(cuCtxGetCurrent(&context));
  VALUE(context == nullptr);
  SHOW(cuCtxGetDevice(&device));
  SHOW(cuCtxSynchronize());
  SHOW(cuCtxPopCurrent(&context));
  SHOW(cuMemAlloc(&address, 4));
  SHOW(cuStreamCreate(&stream, 0));
  SHOW(cuDevicePrimaryCtxRelease(0));
}

static void try_function_addresses() {
  void* function = nullptr;
  CUdriverProcAddressQueryResult status{};
  SHOW(cuGetProcAddress("cuNoSuchCall", &function, 12000, 0, &status));
  VALUE(status);
  SHOW(cuGetProcAddress("cuLibraryUnload", &function, 11000, 0, &status));
  VALUE(status);
  SHOW(cuGetProcAddress("cuMemAlloc", &function, 12000, 0, &status));
  CUdeviceptr address = 0;
  SHOW(reinterpret_cast<decltype(&cuMemAlloc)>(function)(&address, 8));
  SHOW(cuMemFree(address));
}

static void try_contexts() {
  CUcontext first = nullptr, second = nullptr, found = nullptr;
  CUdeviceptr kept = 0, lost = 0, start = 0;
  unsigned flags = 0;
  SHOW(cuCtxCreate(&first, nullptr, CU_CTX_SCHED_YIELD, 0));
  SHOW(cuCtxGetFlags(&flags));
  VALUE(flags & CU_CTX_SCHED_MASK);
  QUIETLY(cuMemAlloc(&kept, 4));
  QUIETLY(cuMemsetD32(kept, 7, 1));
  SHOW(cuCtxCreate(&second, nullptr, 0, 0));
  QUIETLY(cuMemAlloc(&lost, 4));
  SHOW(cuPointerGetAttribute(&found, CU_POINTER_ATTRIBUTE_CONTEXT, kept));
  VALUE(found == first);
  std::thread([] { SHOW(cuCtxSynchronize()); }).join();
  SHOW(cuCtxDestroy(second));
  SHOW(cuCtxGetCurrent(&found));
  VALUE(found == first);
  SHOW(cuMemGetAddressRange(&start, nullptr, lost));
  SHOW(cuDevicePrimaryCtxReset(0));
  VALUE(fetch(kept, 1)[0]);

  // A fault lasts until its context goes.
  CUfunction add = load_add();
  CUdeviceptr nowhere = 64;
  void* arguments[] = {&nowhere, &flags};
  SHOW(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  SHOW(cuCtxPopCurrent(&found));
  VALUE(found == first);
  SHOW(cuCtxPushCurrent(first));
  SHOW(cuCtxSynchronize());
  SHOW(cuMemAlloc(&lost, 4));
  SHOW(cuCtxDestroy(first));
}

/// The runtime's kernel on the driver's memory and stream, and the other way round.
static void try_both_apis() {
  int active = 1;
  unsigned flags = 0;
  CUcontext primary = nullptr, current = nullptr;
  SHOW(cuDevicePrimaryCtxGetState(0, &flags, &active));
  VALUE(active);
  int* data = nullptr;
  SHOW(cudaMalloc(&data, 32 * sizeof(int)));
  QUIETLY(cuDevicePrimaryCtxRetain(&primary, 0));
  QUIETLY(cuCtxGetCurrent(&current));
  VALUE(current == primary);

  CUstream stream = nullptr;
  QUIETLY(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  const auto address = reinterpret_cast<CUdeviceptr>(data);
  int amount = 1;
  void* arguments[] = {&data, &amount};
  QUIETLY(cuMemsetD32Async(address, 5, 32, stream));
  SHOW(cuLaunchKernel(load_add(), 1, 1, 1, 32, 1, 1, 0, stream, arguments, nullptr));
  twice<<<1, 32, 0, stream>>>(data);
  cudaFunction_t function = nullptr;
  QUIETLY(cudaGetFuncBySymbol(&function, reinterpret_cast<void*>(twice)));
  SHOW(cuLaunchKernel(function, 1, 1, 1, 32, 1, 1, 0, stream, arguments, nullptr));
  SHOW(cudaStreamSynchronize(stream));
  VALUE(fetch(address, 32)[31]);

  SHOW(cuMemFree(1));
  SHOW(cudaGetLastError());
  SHOW(cuDevicePrimaryCtxRelease(0));
  VALUE(fetch(address, 32)[0]);
  SHOW(cuMemFree(address));
}

// Silicon may refuse a process all work after a fault, so that comes last.
int main() {
  try_before_any_context();
  try_both_apis();
  try_function_addresses();
  try_modules();
  try_linking();
  try_memory();
  try_random_copies();
  try_graphs();
  try_textures();
  try_contexts();
}
