// Half precision: __half and __half2. The types and their conversions to and from float work
// everywhere, including plain C++; the intrinsics are for device code.
#pragma once

#include "warpsim/half_types.h"

#ifdef __CUDA__
#include "warpsim/half_arithmetic.h"
#include "warpsim/half_movement.h"
#endif
