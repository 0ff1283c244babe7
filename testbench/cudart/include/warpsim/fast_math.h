// What --use_fast_math changes: these float functions become the approximations of the SFU.
#pragma once
#pragma clang system_header

#include "float_intrinsics.h"

/// What the public names call for a float: the precise library, but for what is declared here.
namespace __warpsim::single {

using namespace __warpsim;

#ifdef WARPSIM_FAST_MATH
WARPSIM_INTRINSIC float sin(float x) { return __sinf(x); }
WARPSIM_INTRINSIC float cos(float x) { return __cosf(x); }
WARPSIM_INTRINSIC float tan(float x) { return __tanf(x); }
WARPSIM_INTRINSIC void sincos(float x, float* sine, float* cosine) { __sincosf(x, sine, cosine); }
WARPSIM_INTRINSIC float exp(float x) { return __expf(x); }
WARPSIM_INTRINSIC float exp10(float x) { return __exp10f(x); }
WARPSIM_INTRINSIC float log(float x) { return __logf(x); }
WARPSIM_INTRINSIC float log2(float x) { return __log2f(x); }
WARPSIM_INTRINSIC float log10(float x) { return __log10f(x); }
WARPSIM_INTRINSIC float pow(float x, float y) { return __powf(x, y); }
#endif

}  // namespace __warpsim::single
