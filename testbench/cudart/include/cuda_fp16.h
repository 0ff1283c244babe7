// Half precision: __half and __half2. The types and their conversions to and from float work
// everywhere, including plain C++; the intrinsics are for device code.
#pragma once

#include "warpsim/half_types.h"

#ifdef __CUDA__
#define WARPSIM_ONE __half
#define WARPSIM_TWO __half2
#define WARPSIM_PTX_TYPE "f16"
#define WARPSIM_PTX_SATURATES 1
#define WARPSIM_INFINITY 0x7c00
#define WARPSIM_CONVERSION(to) __half2##to
#include "warpsim/half_functions.h"
#endif
