// CUDA's declaration specifiers. Outside CUDA source they vanish, so shared headers still compile.
#pragma once

#define __align__(bytes) __attribute__((aligned(bytes)))
#define __forceinline__ __inline__ __attribute__((always_inline))

#ifdef __CUDA__

// Programs test this to tell a CUDA compiler from a host one; clang leaves it to the headers.
#ifndef __CUDACC__
#define __CUDACC__ 1
#endif

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

// libstdc++ writes __attribute__((__noinline__)). An __attribute__ nested there is a syntax error,
// whereas this spelling reads as an unknown attribute and is skipped.
#define __noinline__ __declspec(noinline)

// clang drops the attribute, which would leave host and device with separate copies.
#define __managed__ \
  _Pragma("GCC error \"__managed__ variables need nvcc: clang does not support them\"")

/// How the headers declare an intrinsic: private to the translation unit and never a call. It has
/// no line numbers of its own, so a fault inside it is blamed on the line that called it.
#define WARPSIM_INTRINSIC static __device__ __forceinline__ __attribute__((nodebug))

#else

#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)

#endif
