// The functions that half and bfloat16 have in common. Whoever includes this describes the format:
//   WARPSIM_ONE, WARPSIM_TWO    the types of a value and of a pair
//   WARPSIM_PTX_TYPE            its name in PTX
//   WARPSIM_PTX_SATURATES       whether PTX has .sat for it
//   WARPSIM_INFINITY            the bits of that
//   WARPSIM_CONVERSION(to)      the name of a conversion to another type
#include "../math_functions.h"
#include "ptx_instruction.h"
#include "warp.h"

// After what they use.
#include "half_arithmetic.h"
#include "half_movement.h"

#undef WARPSIM_ONE
#undef WARPSIM_TWO
#undef WARPSIM_PTX_TYPE
#undef WARPSIM_PTX_SATURATES
#undef WARPSIM_INFINITY
#undef WARPSIM_CONVERSION
