#pragma once

#include "execution/fault.h"
#include "rtl/cosim/lane_array.h"

namespace warpsim::rtl {

/// Names the cycle and, if a beat is to blame, its thread and instruction.
Fault fault_of(const LaneArray::Failure& failure, uint32_t sm, Cycle cycle);

}  // namespace warpsim::rtl
