#pragma once

#include "driver/allocations.h"
#include "driver/timed_hardware.h"
#include "sampling/touched_lines.h"
#include "support/workers.h"

namespace warpsim::sampling {

/// What all the launches of a sampled run share.
struct Stage {
  const GpuConfig& config;
  const Allocations& memory;
  Workers& workers;
  WarmableHardware& chip;
  /// The kernels on the chip, which cannot be warmed beside them.
  uint32_t kernels = 0;
  /// The cycles and the number of all launches that have ended.
  double cycles = 0;
  uint64_t launches = 0;
  /// Of the latest rehearsal.
  TouchedLines lines{};
};

}  // namespace warpsim::sampling
