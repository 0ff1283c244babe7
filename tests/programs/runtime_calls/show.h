#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstring>
#include <initializer_list>

#define SHOW(...) printf("%s: %lld\n", #__VA_ARGS__, static_cast<long long>(__VA_ARGS__))

/// Shows a call's error code, and then what it stored.
#define SHOW_RESULT(result, ...)                             \
  do {                                                       \
    const int error = __VA_ARGS__;                           \
    printf("%s: %d, %lld\n", #__VA_ARGS__, error,            \
           error == 0 ? static_cast<long long>(result) : 0); \
  } while (false)

#define UNWRAP(...) __VA_ARGS__

/// Shows a call's error code for each of the values in parentheses, which it knows as `each`.
#define SHOW_FOR(values, ...)                                                                     \
  do {                                                                                            \
    printf("%s:", #__VA_ARGS__);                                                                  \
    for (const int each : {UNWRAP values}) printf(" %d>%d", each, static_cast<int>(__VA_ARGS__)); \
    printf("\n");                                                                                 \
  } while (false)

constexpr cudaMemcpyKind kIn = cudaMemcpyHostToDevice;
constexpr cudaMemcpyKind kOut = cudaMemcpyDeviceToHost;
constexpr cudaMemcpyKind kWithin = cudaMemcpyDeviceToDevice;

inline char* device_bytes(size_t bytes) {
  char* pointer = nullptr;
  cudaMalloc(&pointer, bytes);
  cudaMemset(pointer, '.', bytes);
  return pointer;
}
