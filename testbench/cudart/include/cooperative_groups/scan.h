// Running totals over a tile or a coalesced group.
#pragma once

#include "../cooperative_groups.h"

#ifdef __CUDA__
#pragma clang system_header

#include "../warpsim/group_operators.h"

#pragma clang attribute push(__attribute__((nodebug)), apply_to = hasType(functionType))
namespace cooperative_groups {

template <class Group, class Value, class Operator = plus<Value>>
__device__ Value inclusive_scan(const Group& group, Value value, Operator combine = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const Value before = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = combine(value, before);
  }
  return value;
}

template <class Group, class Value, class Operator = plus<Value>>
__device__ Value exclusive_scan(const Group& group, Value value, Operator combine = {}) {
  const Value before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? Value{} : before;
}

}  // namespace cooperative_groups
#pragma clang attribute pop

#endif
