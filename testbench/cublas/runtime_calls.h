#pragma once

#include <cuda_runtime_api.h>

#include "cudart/convention.h"

// The runtime's functions that cuBLAS uses, as the device's library exports them.
extern "C" {
decltype(cudaFree) warpsim_cudaFree;
decltype(cudaDeviceSynchronize) warpsim_cudaDeviceSynchronize;
decltype(cudaMemcpy2D) warpsim_cudaMemcpy2D;
decltype(cudaMemcpy2DAsync) warpsim_cudaMemcpy2DAsync;
decltype(cudaPointerGetAttributes) warpsim_cudaPointerGetAttributes;
}

namespace warpsim::blas {

/// Comes before each of those. As in the driver API, its error is then not kept for the program's
/// cudaGetLastError.
inline void begin_runtime_call() { cudart::warpsim_begin_call(cudart::Api::kDriver, false, false); }

}  // namespace warpsim::blas
