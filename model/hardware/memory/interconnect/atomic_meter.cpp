#include "hardware/memory/interconnect/atomic_meter.h"

#include "hardware/protocol/memory_request.h"

namespace warpsim {

AtomicMeter::AtomicMeter(const GpuConfig& config, Counters& counters)
    : round_trip_cycles_(2 * config.interconnect.latency_cycles) {
  const uint32_t rate = config.l2.work_bytes_per_cycle();
  counters.meter(Resource::kAtomics, work_, rate);
  counters.meter(Resource::kContendedAtomics, contended_work_, rate);
}

void AtomicMeter::note(uint64_t address, uint32_t work, Cycle arrival, Cycle turn) {
  // A prime, since a partition's addresses are a power of two apart.
  constexpr size_t kEntries = 251;
  recent_.resize(kEntries);
  Recent& recent = recent_[address / kSectorBytes % kEntries];
  work_ += work;
  if (recent.address == address && arrival < recent.under_way_until) contended_work_ += work;
  recent = {address, turn + round_trip_cycles_};
}

}  // namespace warpsim
