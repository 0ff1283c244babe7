#include "hardware/memory/dram_schedulers/dram_scheduler.h"

#include "hardware/memory/dram_schedulers/built_in.h"
#include "hardware/memory/dram_schedulers/checked_dram_scheduler.h"

namespace warpsim {

std::unique_ptr<DramScheduler> make_dram_scheduler(ClockDomain& domain, const GpuConfig& config,
                                                   uint32_t channel) {
  if (const LoadedPart* part = part_in(config, "dram.scheduler"))
    return std::make_unique<CheckedDramScheduler>(domain, *part, config.dram, channel);
  if (config.dram.scheduler == "fcfs") return std::make_unique<OldestFirst>();
  if (config.dram.scheduler == "reads_first")
    return std::make_unique<ReadsFirst>(config.dram.queue_entries);
  return nullptr;
}

}  // namespace warpsim
