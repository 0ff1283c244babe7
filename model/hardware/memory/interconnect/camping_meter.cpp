#include "hardware/memory/interconnect/camping_meter.h"

#include <algorithm>

namespace warpsim {
namespace {

constexpr uint64_t kTicksPerCycle = 1U << 16;

uint64_t ticks_of_dram_byte(const GpuConfig& config) {
  const uint64_t rate = uint64_t{config.dram.bus_bytes} * config.dram.data_rate_mts;
  return config.dram.timed && rate != 0 ? kTicksPerCycle * config.gpu.clock_mhz / rate : 0;
}

uint64_t ticks_of_l2_work(const CacheConfig& l2, uint64_t dram_ticks) {
  return l2.limits_work() ? kTicksPerCycle / l2.work_bytes_per_cycle() : dram_ticks;
}

}  // namespace

CampingMeter::CampingMeter(const GpuConfig& config, Counters& counters)
    : dram_ticks_(ticks_of_dram_byte(config)),
      l2_ticks_(ticks_of_l2_work(config.l2, dram_ticks_)),
      work_(config.dram.channels),
      requests_under_way_(uint64_t{config.gpu.sms} * config.interconnect.queue_entries) {
  counters.meter(Resource::kMeanPartition, all_work_,
                 static_cast<double>(kTicksPerCycle * work_.size()));
  counters.meter(Resource::kBusiestPartition, busiest_work_, kTicksPerCycle);
  restart();
}

void CampingMeter::restart() {
  std::ranges::fill(work_, 0);
  most_ = 0;
  requests_left_ = requests_under_way_;
}

}  // namespace warpsim
