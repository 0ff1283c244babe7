// bfloat16: __nv_bfloat16 and __nv_bfloat162. The types and their conversions to and from float
// work everywhere, including plain C++; the intrinsics are for device code.
#pragma once

#include "cuda_fp16.h"
#include "warpsim/bfloat16_types.h"

#ifdef __CUDA__
#pragma clang system_header

#define WARPSIM_ONE __nv_bfloat16
#define WARPSIM_TWO __nv_bfloat162
#define WARPSIM_PTX_TYPE "bf16"
#define WARPSIM_PTX_SATURATES 0
#define WARPSIM_INFINITY 0x7f80
#define WARPSIM_CONVERSION(to) __bfloat162##to
#include "warpsim/half_functions.h"

namespace __warpsim {
WARPSIM_INTRINSIC nv_bfloat16 saturated(nv_bfloat16 h) { return __saturatef(h); }
WARPSIM_INTRINSIC nv_bfloat162 saturated(nv_bfloat162 pair) {
  return {saturated(pair.x), saturated(pair.y)};
}
}  // namespace __warpsim

#define WARPSIM_SATURATING(Half, parts)                                \
  WARPSIM_INTRINSIC Half __hadd##parts##_sat(Half a, Half b) {         \
    return __warpsim::saturated(a + b);                                \
  }                                                                    \
  WARPSIM_INTRINSIC Half __hsub##parts##_sat(Half a, Half b) {         \
    return __warpsim::saturated(a - b);                                \
  }                                                                    \
  WARPSIM_INTRINSIC Half __hmul##parts##_sat(Half a, Half b) {         \
    return __warpsim::saturated(a * b);                                \
  }                                                                    \
  WARPSIM_INTRINSIC Half __hfma##parts##_sat(Half a, Half b, Half c) { \
    return __warpsim::saturated(__hfma##parts(a, b, c));               \
  }
WARPSIM_SATURATING(nv_bfloat16, )
WARPSIM_SATURATING(nv_bfloat162, 2)
#undef WARPSIM_SATURATING

#endif
