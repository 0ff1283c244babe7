// Of the driver API there are tensor maps, and the few calls that go with them.
#pragma once

#define CUDA_VERSION 12000

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cuMemsetD8Async cuMemsetD8Async_ptsz
#define cuMemsetD16Async cuMemsetD16Async_ptsz
#define cuMemsetD32Async cuMemsetD32Async_ptsz
#endif

// Many programs include this and then use only the runtime API.
#include "cuda_runtime.h"
#include "warpsim/driver_calls.h"
