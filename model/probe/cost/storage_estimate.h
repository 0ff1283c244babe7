#pragma once

#include "config/gpu_config.h"
#include "probe/cost/breakdown.h"

namespace warpsim {

/// The bits that a chip holds outside DRAM: a stand-in for its area. See docs/reference/cost.md.
Breakdown<uint64_t> estimate_storage_bits(const GpuConfig& config);

}  // namespace warpsim
