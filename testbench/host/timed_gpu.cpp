#include "host/timed_gpu.h"

#include "hardware/chip/chip.h"
#include "hardware/memory/device_memory.h"

namespace warpsim {

class TimedGpu::Top final : public sc_core::sc_module, private Initiator<KernelLaunch> {
 public:
  SC_HAS_PROCESS(Top);
  Top(const sc_core::sc_module_name& name, const GpuConfig& config, const MemoryMap& map,
      const SmParts& parts, Workers* workers)
      : sc_module(name),
        gpu("gpu", config, Chip::Setting::kAlone, parts, workers),
        memory("memory", config.dram.channels, map),
        clock_(config.gpu.clock_mhz) {
    control_.bind(static_cast<Initiator<KernelLaunch>&>(*this));
    control_.bind(gpu.control);
    gpu.memory.bind(memory.channels);
    SC_METHOD(finish);
    sensitive << ended_;
    dont_initialize();
  }

  void run(KernelLaunch& request, const ProgressCheck& goes_on) {
    // An observer keeps what happens in a slice, and is faster if that fits the cache.
    const Cycle slice_cycles = request.observer != nullptr ? 256 : 4096;
    running_ = true;
    begin_request(control_, request);
    while (true) {
      sc_core::sc_start(
          clock_.delay_until(std::max(clock_.now(), request.start_cycle) + slice_cycles));
      gpu.settle();
      if (!running_) break;
      if (!goes_on(gpu.progress())) gpu.interrupt();
    }
  }

  Chip gpu;
  DeviceMemory memory;

 private:
  tlm::tlm_sync_enum nb_transport_bw(KernelLaunch& request, tlm::tlm_phase& /*phase*/,
                                     sc_core::sc_time& /*delay*/) override {
    ended_.notify(clock_.delay_until(request.end_cycle));
    return tlm::TLM_COMPLETED;
  }

  void finish() {
    running_ = false;
    sc_core::sc_pause();
  }

  Clock clock_;
  InitiatorSocket<KernelLaunch> control_{"control"};
  sc_core::sc_event ended_;
  bool running_ = false;
};

TimedGpu::TimedGpu(const GpuConfig& config, const MemoryMap& memory, const SmParts& parts,
                   Workers* workers)
    : top_(std::make_unique<Top>("warpsim", config, memory, parts, workers)) {
  context_.elaborate();
}

TimedGpu::~TimedGpu() { context_.enter(); }

void TimedGpu::run(KernelLaunch& request, const ProgressCheck& goes_on) {
  context_.enter();
  top_->run(request, goes_on);
}

const Counters& TimedGpu::counters() const { return top_->gpu.engine().counters(); }

void TimedGpu::time_windows(std::function<void(std::span<const double>)> on_window) {
  top_->gpu.engine().on_window_timed = std::move(on_window);
}

void TimedGpu::withdraw(const Region& region) { top_->memory.withdraw(region); }

}  // namespace warpsim
