#pragma once

#include <span>

#include "probe/counters.h"

namespace warpsim {

/// A grid that was on the chip during some interval.
struct CounterShare {
  uint64_t warp_instructions = 0;
  CounterValues* counters = nullptr;
};

/// Adds the interval's counters to those of its grids, in proportion to the instructions that each
/// issued, or evenly if none did. The shares add up exactly.
void share_out(CounterValues totals, std::span<const CounterShare> shares);

}  // namespace warpsim
