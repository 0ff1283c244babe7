#pragma once

#include "cuda/driver_call.h"

namespace warpsim::cudart {

// The driver counts every width in bytes, and the runtime counts an array's in texels. Both throw
// ApiError.
cudaMemcpy3DParms runtimes_copy(Runtime& runtime, const CUDA_MEMCPY3D* copy);
CUDA_MEMCPY3D drivers_copy(Runtime& runtime, const cudaMemcpy3DParms& copy);

}  // namespace warpsim::cudart
