#pragma once

#include <memory>

#include "config/gpu_config.h"
#include "hardware/engine/clock_domain.h"
#include "warpsim/dram_scheduler.h"

namespace warpsim {

/// What dram.scheduler names. Null for fr_fcfs, which DramTiming does by itself.
std::unique_ptr<DramScheduler> make_dram_scheduler(ClockDomain& domain, const GpuConfig& config,
                                                   uint32_t channel);

}  // namespace warpsim
