// warpsim's CUDA runtime header, for clang and for the host files of a program.
#pragma once

#define __CUDA_RUNTIME_H__

#include "cuda_runtime_api.h"
#include "host_defines.h"
#include "vector_functions.h"
#include "warpsim/old_names.h"
#include "warpsim/typed_calls.h"
// Made by the build: declarations of the calls that are refused by name.
#include "warpsim/other_calls.h"
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
// Likewise: the names of the calls whose default stream is the thread's own.
#include "warpsim/per_thread_calls.h"
#endif

#ifdef __CUDA__
#include "device_launch_parameters.h"
#include "math_functions.h"
// After the math, which must come before anything that includes <cmath>.
#include "device_functions.h"
#endif
