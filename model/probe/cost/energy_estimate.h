#pragma once

#include "config/gpu_config.h"
#include "probe/cost/breakdown.h"
#include "probe/counters.h"

namespace warpsim {

/// What a timed launch of `cycles` took, from its counters and `config.energy`. It is first-order
/// and unvalidated, and serves only to rank designs. See docs/reference/cost.md.
Breakdown<double> estimate_energy_nj(const GpuConfig& config, const CounterValues& counters,
                                     Cycle cycles);

}  // namespace warpsim
