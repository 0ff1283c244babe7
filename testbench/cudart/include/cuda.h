// Many programs include this and then use only the runtime API. The driver API is not supported.
#pragma once

#define CUDA_VERSION 12000

#include "cuda_runtime.h"
