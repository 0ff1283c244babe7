// cudaProfilerStart and cudaProfilerStop are declared with the other calls.
#pragma once

#include "cuda_runtime_api.h"
