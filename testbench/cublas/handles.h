#pragma once

#include "cublas/routines.h"

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  /// These two allow less exact results, and so change none here.
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
};

namespace warpsim::blas {

/// Throws Failure unless the handle is live.
cublasContext& settings_of(cublasHandle_t handle);

}  // namespace warpsim::blas
