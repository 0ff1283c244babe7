#include "host/timed_gpu.h"

#include <list>
#include <utility>

#include "hardware/chip/chip.h"
#include "hardware/memory/device_memory.h"

namespace warpsim {

class TimedGpu::Top final : public sc_core::sc_module,
                            private Initiator<KernelLaunch>,
                            private Initiator<MemoryCopy> {
 public:
  Top(const sc_core::sc_module_name& name, const GpuConfig& config, const MemoryMap& map,
      const SmParts& parts, Workers* workers)
      : sc_module(name),
        gpu("gpu", config, Chip::Setting::kAlone, parts, workers),
        memory("memory", config.dram.channels, map),
        clock_(config.gpu.clock_mhz) {
    control_.bind(static_cast<Initiator<KernelLaunch>&>(*this));
    control_.bind(gpu.control);
    copies_.bind(static_cast<Initiator<MemoryCopy>&>(*this));
    copies_.bind(gpu.copies);
    gpu.memory.bind(memory.channels);
  }

  void start(const CommandPtr& command, KernelLaunch launch) {
    begin_request<KernelLaunch>(
        control_, launches_.emplace_back(Sent<KernelLaunch>{std::move(launch), command}));
  }
  void start(const CommandPtr& command, const MemoryCopy& copy) {
    begin_request<MemoryCopy>(copies_, copying_.emplace_back(Sent<MemoryCopy>{copy, command}));
  }

  Slice run(Cycle now, Cycle limit) {
    // An observer keeps what happens in a slice, and is faster if that fits the cache.
    const Cycle slice_cycles = launches_.empty()           ? 1U << 24
                               : gpu.launches().observed() ? 256
                                                           : 4096;
    sc_core::sc_start(clock_.delay_until(std::min(limit, now + slice_cycles)));
    gpu.launches().settle();
    launches_.remove_if([](const auto& sent) { return !sent.command; });
    copying_.remove_if([](const auto& sent) { return !sent.command; });
    return {clock_.now(), std::exchange(ended_, {})};
  }

  Chip gpu;
  DeviceMemory memory;

 private:
  template <class Payload>
  struct Sent : Payload {
    /// Null once it has ended.
    CommandPtr command;
  };

  tlm::tlm_sync_enum nb_transport_bw(KernelLaunch& launch, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    CommandPtr& command = static_cast<Sent<KernelLaunch>&>(launch).command;
    GridResult& result = std::get<KernelWork>(command->work).result;
    result.outcome = std::move(launch.outcome);
    result.start_cycle = launch.cycle + launch.waited_cycles;
    result.cycles = launch.end_cycle - result.start_cycle;
    result.overhead_cycles = launch.start_cycle - launch.cycle;
    result.counters = std::move(launch.counters);
    return end(command);
  }

  // Here no domain has run ahead, so the data lands in the same cycle at every look-ahead.
  tlm::tlm_sync_enum nb_transport_bw(MemoryCopy& copy, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    CommandPtr& command = static_cast<Sent<MemoryCopy>&>(copy).command;
    std::get<CopyWork>(command->work).move();
    return end(command);
  }

  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

  tlm::tlm_sync_enum end(CommandPtr& command) {
    ended_.push_back(std::move(command));
    sc_core::sc_pause();
    return tlm::TLM_COMPLETED;
  }

  Clock clock_;
  InitiatorSocket<KernelLaunch> control_{"control"};
  InitiatorSocket<MemoryCopy> copies_{"copies"};
  std::list<Sent<KernelLaunch>> launches_;
  std::list<Sent<MemoryCopy>> copying_;
  std::vector<CommandPtr> ended_;
};

TimedGpu::TimedGpu(const GpuConfig& config, const MemoryMap& memory, const SmParts& parts,
                   Workers* workers)
    : top_(std::make_unique<Top>("warpsim", config, memory, parts, workers)) {
  context_.elaborate();
}

TimedGpu::~TimedGpu() { context_.enter(); }

void TimedGpu::start_kernel(const CommandPtr& command, Cycle overhead_cycles) {
  context_.enter();
  const auto& kernel = std::get<KernelWork>(command->work);
  top_->start(command,
              KernelLaunch{&kernel.launch, command->start, overhead_cycles, kernel.observer});
}

void TimedGpu::start_copy(const CommandPtr& command, CopyTime time) {
  context_.enter();
  const auto& copy = std::get<CopyWork>(command->work);
  top_->start(command, MemoryCopy{copy.from, copy.to, copy.bytes, command->start,
                                  time.latency_cycles, time.transfer_cycles});
}

TimedHardware::Slice TimedGpu::run(Cycle now, Cycle limit) {
  context_.enter();
  return top_->run(now, limit);
}

void TimedGpu::interrupt() {
  context_.enter();
  top_->gpu.launches().interrupt();
}

void TimedGpu::note_outside_event() { top_->gpu.launches().note_outside_event(); }

std::optional<Progress> TimedGpu::progress(const Launch& launch) const {
  return top_->gpu.launches().progress(launch);
}

void TimedGpu::judge_livelocks(std::function<bool(Cycle)> is_deadlock) {
  top_->gpu.launches().is_deadlock = std::move(is_deadlock);
}

const Counters& TimedGpu::counters() const { return top_->gpu.engine().counters(); }

void TimedGpu::time_windows(std::function<void(std::span<const double>)> on_window) {
  top_->gpu.engine().on_window_timed = std::move(on_window);
}

void TimedGpu::withdraw(const Region& region) { top_->memory.withdraw(region); }

}  // namespace warpsim
