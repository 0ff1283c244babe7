#pragma once

#include "common.h"

static size_t bytes_for_threads(int threads) { return 40 * static_cast<size_t>(threads); }

static void try_launches(CUfunction add, CUdeviceptr data) {
  struct {
    CUdeviceptr data;
    int amount;
  } packed{data, 2};
  size_t bytes = 12;
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                   CU_LAUNCH_PARAM_END};
  void* arguments[] = {&packed.data, &packed.amount};
  SHOW(cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, nullptr, nullptr, extra));
  SHOW(cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, extra));
  SHOW(cuLaunchKernel(add, 1, 1, 1, 4, 1, 1, 0, nullptr, nullptr, nullptr));
  SHOW(cuLaunchKernel(add, 0, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
  SHOW(cuLaunchKernel(add, 1, 1, 1, 2048, 1, 1, 0, nullptr, arguments, nullptr));
  SHOW(cuLaunchKernel(nullptr, 1, 1, 1, 4, 1, 1, 0, nullptr, arguments, nullptr));
  SHOW(cuLaunchCooperativeKernel(add, 1, 1, 1, 3, 1, 1, 0, nullptr, arguments));

  QUIETLY(cuFuncSetBlockShape(add, 2, 1, 1));
  QUIETLY(cuParamSetv(add, 0, &data, sizeof data));
  QUIETLY(cuParamSeti(add, 8, 1000));
  QUIETLY(cuParamSetSize(add, 12));
  SHOW(cuLaunchGrid(add, 1, 1));

  CUlaunchAttribute cluster{CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION};
  cluster.value.clusterDim = {2, 1, 1};
  CUlaunchConfig configuration{3, 1, 1, 2, 1, 1, 100000, nullptr, &cluster, 1};
  SHOW(cuFuncSetAttribute(add, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 100000));
  SHOW(cuLaunchKernelEx(&configuration, add, arguments, nullptr));
  configuration.gridDimX = cluster.value.clusterDim.x = 1;
  SHOW(cuLaunchKernelEx(&configuration, add, arguments, nullptr));
  for (const int value : fetch(data, 5)) VALUE(value);
}

static void try_attributes(CUfunction add) {
  for (const CUfunction_attribute attribute :
       {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
        CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, CU_FUNC_ATTRIBUTE_PTX_VERSION,
        CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
        CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED}) {
    int value = 0;
    QUIETLY(cuFuncGetAttribute(&value, attribute, add));
    VALUE(value);
  }
  int blocks = 0, threads = 0;
  SHOW(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 192, 30000));
  VALUE(blocks);
  for (const int limit : {0, 700, 96}) {
    SHOW(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, add, bytes_for_threads, 0, limit));
    VALUE(blocks);
    VALUE(threads);
  }
}

static void try_modules() {
  CUmodule module = nullptr, other = nullptr;
  CUfunction add = load_add(&module), missing = nullptr;
  CUdeviceptr data = 0, bias = 0;
  size_t bytes = 0;
  SHOW(cuModuleLoad(&other, "no such file"));
  SHOW(cuModuleGetFunction(&missing, module, "bias"));
  SHOW(cuModuleGetGlobal(&bias, &bytes, module, "add"));
  SHOW(cuModuleGetGlobal(&bias, &bytes, module, "bias"));
  VALUE(bytes);
  SHOW(cuFuncGetModule(&other, add));
  VALUE(other == module);

  QUIETLY(cuMemAlloc(&data, 32));
  QUIETLY(cuMemsetD8(data, 0, 32));
  QUIETLY(cuMemsetD32(bias, 10, 1));
  try_launches(add, data);
  try_attributes(add);
  SHOW(cuModuleUnload(module));

  // Its variable starts anew, and a kernel serves as a function.
  CUlibrary library = nullptr;
  CUkernel kernel = nullptr;
  unsigned count = 0;
  const char* name = nullptr;
  SHOW(cuLibraryLoadData(&library, kAddPtx, nullptr, nullptr, 0, nullptr, nullptr, 0));
  SHOW(cuLibraryGetKernelCount(&count, library));
  VALUE(count);
  SHOW(cuLibraryGetKernel(&kernel, library, "other"));
  SHOW(cuLibraryGetKernel(&kernel, library, "add"));
  SHOW(cuKernelGetName(&name, kernel));
  puts(name);
  void* arguments[] = {&data, &count};
  SHOW(cuLaunchKernel(reinterpret_cast<CUfunction>(kernel), 1, 1, 1, 5, 1, 1, 0, nullptr, arguments,
                      nullptr));
  VALUE(fetch(data, 5)[4]);
  SHOW(cuLibraryUnload(library));
}

static char caller_ptx[] = R"(
.version 7.0
.target sm_75
.address_size 64
.extern .func (.param .b32 result) answer();
.visible .entry ask(.param .u64 data) {
  .reg .b32 value;
  .reg .b64 place;
  .param .b32 result;
  call (result), answer;
  ld.param.b32 value, [result];
  ld.param.u64 place, [data];
  st.b32 [place], value;
  ret;
})";

static char callee_ptx[] = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .func (.param .b32 result) answer() {
  st.param.b32 [result], 42;
  ret;
})";

static char broken_ptx[] =
    ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry broken( {";

static void try_linking() {
  char log[256] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how a size is given.
  void* values[] = {log, reinterpret_cast<void*>(sizeof log)};
  CUmodule module = nullptr;
  SHOW(cuModuleLoadDataEx(&module, broken_ptx, 2, options, values));
  VALUE(strlen(log) > 10);

  CUlinkState link = nullptr;
  void* image = nullptr;
  size_t bytes = 0;
  SHOW(cuLinkCreate(0, nullptr, nullptr, &link));
  SHOW(cuLinkAddFile(link, CU_JIT_INPUT_PTX, "no such file", 0, nullptr, nullptr));
  SHOW(cuLinkAddData(link, CU_JIT_INPUT_PTX, caller_ptx, sizeof caller_ptx, "caller", 0, nullptr,
                     nullptr));
  SHOW(cuLinkAddData(link, CU_JIT_INPUT_PTX, callee_ptx, sizeof callee_ptx, nullptr, 0, nullptr,
                     nullptr));
  SHOW(cuLinkComplete(link, &image, &bytes));
  const std::vector<char> copy(static_cast<char*>(image), static_cast<char*>(image) + bytes);
  SHOW(cuLinkDestroy(link));

  CUfunction ask = nullptr;
  CUdeviceptr data = 0;
  void* arguments[] = {&data};
  SHOW(cuModuleLoadData(&module, copy.data()));
  QUIETLY(cuModuleGetFunction(&ask, module, "ask"));
  QUIETLY(cuMemAlloc(&data, 4));
  QUIETLY(cuLaunchKernel(ask, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  VALUE(fetch(data, 1)[0]);

  QUIETLY(cuLinkCreate(0, nullptr, nullptr, &link));
  SHOW(cuLinkAddData(link, CU_JIT_INPUT_PTX, broken_ptx, sizeof broken_ptx, "broken", 0, nullptr,
                     nullptr));
}
