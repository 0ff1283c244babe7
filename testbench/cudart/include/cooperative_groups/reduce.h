// Reductions over a tile or a coalesced group. Every member gets the result.
#pragma once

#include "scan.h"

#ifdef __CUDA__
#pragma clang system_header

#pragma clang attribute push(__attribute__((nodebug)), apply_to = hasType(functionType))
namespace cooperative_groups {

template <class Value, class Operator>
__device__ Value reduce(const coalesced_group& group, Value value, Operator combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

template <unsigned kSize, class Parent, class Value, class Operator>
__device__ Value reduce(const thread_block_tile<kSize, Parent>& tile, Value value,
                        Operator combine) {
#pragma unroll
  for (unsigned distance = kSize / 2; distance != 0; distance /= 2)
    value = combine(value, tile.shfl_xor(value, distance));
  return value;
}

}  // namespace cooperative_groups
#pragma clang attribute pop

#endif
