// The global min, max and abs of CUDA.
#pragma once
#pragma clang system_header

#include <stdlib.h>

#include "../host_defines.h"

// Templates lose to plain functions, so a program may still define its own min or max.
#define WARPSIM_SELECTION(Result, name, Left, Right, expression)                   \
  template <class = void>                                                          \
  static __host__ __device__ __forceinline__ Result name(Left left, Right right) { \
    const Result a = left, b = right;                                              \
    return expression;                                                             \
  }
#define WARPSIM_INTEGER_MIN_MAX(prefix, Result, Left, Right)         \
  WARPSIM_SELECTION(Result, prefix##min, Left, Right, a < b ? a : b) \
  WARPSIM_SELECTION(Result, prefix##max, Left, Right, a > b ? a : b)
#define WARPSIM_MIN_MAX_OF_WIDTH(Signed)                                       \
  WARPSIM_INTEGER_MIN_MAX(, Signed, Signed, Signed)                            \
  WARPSIM_INTEGER_MIN_MAX(, unsigned Signed, unsigned Signed, unsigned Signed) \
  WARPSIM_INTEGER_MIN_MAX(, unsigned Signed, Signed, unsigned Signed)          \
  WARPSIM_INTEGER_MIN_MAX(, unsigned Signed, unsigned Signed, Signed)
#define WARPSIM_FLOAT_MIN_MAX(suffix, Result, Left, Right)                  \
  WARPSIM_SELECTION(Result, min, Left, Right, __builtin_fmin##suffix(a, b)) \
  WARPSIM_SELECTION(Result, max, Left, Right, __builtin_fmax##suffix(a, b))

WARPSIM_MIN_MAX_OF_WIDTH(int)
WARPSIM_MIN_MAX_OF_WIDTH(long)
WARPSIM_MIN_MAX_OF_WIDTH(long long)
WARPSIM_INTEGER_MIN_MAX(u, unsigned, unsigned, unsigned)
WARPSIM_INTEGER_MIN_MAX(ll, long long, long long, long long)
WARPSIM_INTEGER_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)
WARPSIM_FLOAT_MIN_MAX(f, float, float, float)
WARPSIM_FLOAT_MIN_MAX(, double, double, double)
WARPSIM_FLOAT_MIN_MAX(, double, float, double)
WARPSIM_FLOAT_MIN_MAX(, double, double, float)

#undef WARPSIM_FLOAT_MIN_MAX
#undef WARPSIM_MIN_MAX_OF_WIDTH
#undef WARPSIM_INTEGER_MIN_MAX
#undef WARPSIM_SELECTION

// The floating-point overloads in <stdlib.h> are constexpr and so already run on the device.
WARPSIM_INTRINSIC int abs(int x) { return __builtin_abs(x); }
WARPSIM_INTRINSIC long abs(long x) { return __builtin_labs(x); }
WARPSIM_INTRINSIC long long abs(long long x) { return __builtin_llabs(x); }
WARPSIM_INTRINSIC long labs(long x) { return abs(x); }
WARPSIM_INTRINSIC long long llabs(long long x) { return abs(x); }

namespace std {
using ::abs;
using ::labs;
using ::llabs;
}  // namespace std
