#pragma once

#include <cuda.h>

#include <cstdio>
#include <cstring>
#include <vector>

/// Prints a call with its result, and `VALUE` an expression with its value.
#define SHOW(call) printf("%s: %d\n", #call, static_cast<int>(call))
#define VALUE(value) printf("  %s = %lld\n", #value, static_cast<long long>(value))
/// Prints only a call that fails.
#define QUIETLY(call)                                                      \
  do {                                                                     \
    if (const int error = (call)) printf("%s: FAILED %d\n", #call, error); \
  } while (false)

/// `add(int* data, int amount)` adds `amount` and the variable `bias` to each thread's element.
const char* const kAddPtx = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .global .align 4 .s32 bias = 100;
.visible .entry add(.param .u64 data, .param .s32 amount) {
  .reg .b32 thread, value, more;
  .reg .b64 place;
  ld.param.u64 place, [data];
  mov.u32 thread, %tid.x;
  mad.wide.u32 place, thread, 4, place;
  ld.s32 value, [place];
  ld.param.s32 more, [amount];
  add.s32 value, value, more;
  ld.global.s32 more, [bias];
  add.s32 value, value, more;
  st.s32 [place], value;
  ret;
})";

/// Loads that kernel in the current context.
inline CUfunction load_add(CUmodule* module = nullptr) {
  CUmodule loaded = nullptr;
  CUfunction function = nullptr;
  QUIETLY(cuModuleLoadData(&loaded, kAddPtx));
  QUIETLY(cuModuleGetFunction(&function, loaded, "add"));
  if (module != nullptr) *module = loaded;
  return function;
}

inline std::vector<int> fetch(CUdeviceptr address, size_t count) {
  std::vector<int> values(count);
  QUIETLY(cuMemcpyDtoH(values.data(), address, count * sizeof(int)));
  return values;
}

inline unsigned hash_of(const void* data, size_t bytes) {
  unsigned hash = 2166136261U;
  for (size_t i = 0; i < bytes; ++i)
    hash = (hash ^ static_cast<const unsigned char*>(data)[i]) * 16777619U;
  return hash;
}
