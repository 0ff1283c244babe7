// Of NVIDIA's header, only the primitives. cuda::pipeline is a part of libcu++, and needs nvcc.
#pragma once

#include "cuda_pipeline_primitives.h"
