// threadIdx, blockIdx, blockDim, gridDim and warpSize.
#pragma once

#include "vector_types.h"

#ifdef __CUDA__

// clang ships the variables and leaves their conversions to whoever defines the vector types.
#include <__clang_cuda_builtin_vars.h>

#define WARPSIM_DEFINE_CONVERSIONS(Variable)                                  \
  __device__ inline Variable::operator dim3() const { return dim3(x, y, z); } \
  __device__ inline Variable::operator uint3() const { return uint3{x, y, z}; }
WARPSIM_DEFINE_CONVERSIONS(__cuda_builtin_threadIdx_t)
WARPSIM_DEFINE_CONVERSIONS(__cuda_builtin_blockIdx_t)
WARPSIM_DEFINE_CONVERSIONS(__cuda_builtin_blockDim_t)
WARPSIM_DEFINE_CONVERSIONS(__cuda_builtin_gridDim_t)
#undef WARPSIM_DEFINE_CONVERSIONS

#endif
