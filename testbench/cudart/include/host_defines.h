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

// clang has no attribute for __managed__. warpsim finds such variables by their section, and points
// the host's uses at the device's variable.
#if __clang_major__ >= 19
#define __managed__ __attribute__((device, section("warpsim_managed")))
#else
// Without `used` it hides an anonymous namespace from the host, and with it, it warns of `extern`.
#pragma clang diagnostic ignored "-Wignored-attributes"
#define __managed__ __attribute__((device, used, section("warpsim_managed")))
#endif

#if __clang_major__ == 14
// Later versions have this as a keyword. libstdc++ writes __attribute__((__noinline__)), where a
// nested __attribute__ is a syntax error, whereas this reads as an unknown one and is skipped.
#define __noinline__ __declspec(noinline)
#endif

// warpsim turns these annotations into what clang has no attribute for. See
// toolchain/annotations.h.
#ifdef __CUDA_ARCH__
inline __device__ char __warpsim_annotated;
#define WARPSIM_ANNOTATE(text, ...) \
  __attribute__((annotate(text, &__warpsim_annotated, ##__VA_ARGS__)))
#else
#define WARPSIM_ANNOTATE(...)
#endif

#define __cluster_dims__(...) WARPSIM_ANNOTATE(".reqnctapercluster", ##__VA_ARGS__)
#define __maxnreg__(count) WARPSIM_ANNOTATE(".maxnreg", count)

// A promise not to write to a kernel's parameter, whose address is then not that of a copy.
#if __has_attribute(grid_constant)
#define __grid_constant__ __attribute__((grid_constant))
#elif __clang_major__ == 19
#define __grid_constant__ WARPSIM_ANNOTATE("grid_constant")
#else
#define __grid_constant__
#endif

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
#define __cluster_dims__(...)
#define __maxnreg__(count)
#define __grid_constant__

#endif
