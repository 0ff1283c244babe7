// The math library: device overloads of <cmath>, CUDA's additions, and min, max and abs.
#pragma once

#ifdef __CUDA__

// clang makes the constexpr overloads of <cmath> callable on the device, where their builtins
// crash the back end, unless it has already seen a device function of the same signature.
#if defined(_GLIBCXX_CMATH) || defined(_LIBCPP_CMATH)
#error "cuda_runtime.h must come before <cmath> and <math.h>: compile with -include cuda_runtime.h"
#endif

#ifdef __FAST_MATH__
#error "-ffast-math would optimize away the math library's error terms; call __expf, __sinf, ..."
#endif

#include "warpsim/c_library.h"
#include "warpsim/complex_support.h"
#include "warpsim/math_overloads.h"
#include "warpsim/min_max.h"

#endif

#include <math.h>
