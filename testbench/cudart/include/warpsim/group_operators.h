// The operators that reductions and scans of cooperative groups take.
#pragma once
#pragma clang system_header

#include "../host_defines.h"

namespace cooperative_groups {

#define WARPSIM_GROUP_OPERATOR(name, result)                               \
  template <class Value>                                                   \
  struct name {                                                            \
    __device__ Value operator()(Value a, Value b) const { return result; } \
  };
WARPSIM_GROUP_OPERATOR(plus, a + b)
WARPSIM_GROUP_OPERATOR(less, b < a ? b : a)
WARPSIM_GROUP_OPERATOR(greater, a < b ? b : a)
WARPSIM_GROUP_OPERATOR(bit_and, (a & b))
WARPSIM_GROUP_OPERATOR(bit_or, a | b)
WARPSIM_GROUP_OPERATOR(bit_xor, a ^ b)
#undef WARPSIM_GROUP_OPERATOR

}  // namespace cooperative_groups
