// Of the driver API there are tensor maps, and the few calls that go with them.
#pragma once

#define CUDA_VERSION 12000

// Many programs include this and then use only the runtime API.
#include "cuda_runtime.h"
#include "warpsim/driver_calls.h"
