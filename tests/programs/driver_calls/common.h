// The driver API, call by call. driver_calls.out is what an H100 printed.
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
extern const char* const kAddPtx;

/// Loads that kernel in the current context.
CUfunction load_add(CUmodule* module = nullptr);
/// Of `count` ints.
std::vector<int> fetch(CUdeviceptr address, size_t count);
unsigned hash_of(const void* data, size_t bytes);

void try_contexts();
void try_modules();
void try_linking();
void try_memory();
void try_random_copies();
void try_graphs();
void try_textures();
