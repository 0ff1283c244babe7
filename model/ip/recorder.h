#pragma once

#include <memory>
#include <optional>
#include <systemc>

#include "driver/launch_limits.h"
#include "hardware/engine/clock.h"
#include "hardware/protocol/grid_payloads.h"
#include "ip/gpu_files.h"
#include "ip/traced_signals.h"
#include "rtl/cosim/co_simulation.h"
#include "trace/tracer.h"

namespace warpsim {

/// Watches a GPU's launches for the files of Gpu::Options, and for Gpu::trace.
class Recorder final : public sc_core::sc_module, private Observer {
 public:
  SC_HAS_PROCESS(Recorder);
  /// Throws InputError as GpuFiles, CoSimulation and VectorFolder::clear do.
  Recorder(const sc_core::sc_module_name& name, const GpuConfig& config, Recording recording);

  /// Null if the chip is to have its own.
  [[nodiscard]] LaneGroupFactory lanes() { return lanes_.factory(); }
  [[nodiscard]] bool records() const { return files_ || live_tracer_; }
  void trace_to(sc_core::sc_trace_file* file, const std::string& module);

  /// Before a launch starts. Any observer that it has is still told of everything.
  void watch(KernelLaunch& request);
  /// For a launch through the registers that has ended. A wrong result from RTL becomes its fault,
  /// or else is returned as a line of warning.
  std::string log(const LaunchShape& shape, KernelLaunch& request);

 private:
  void observe(const event::Any& event) override;
  [[nodiscard]] bool follows(uint32_t sm) const override;
  [[nodiscard]] bool wants_addresses() const override;
  void end_of_simulation() override;
  void settle();

  const GpuConfig& config_;
  Clock clock_;
  Recording recording_;
  rtl::CoSimulation lanes_;
  std::optional<GpuFiles> files_;
  std::unique_ptr<Tracer> file_tracer_;
  TracedSignals signals_;
  std::unique_ptr<Tracer> live_tracer_;
  /// The tracers, and then that of the front end if it has one.
  std::vector<Observer*> observers_;
  uint64_t launches_ = 0;
  /// Those that have started and not ended.
  uint32_t running_ = 0;
  sc_core::sc_event next_settling_;
};

}  // namespace warpsim
