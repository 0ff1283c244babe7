#pragma once

#include <functional>
#include <memory>
#include <span>

#include "config/gpu_config.h"
#include "driver/timed_hardware.h"
#include "host/platform_library.h"
#include "host/systemc_context.h"

namespace warpsim {

struct SmParts;
class Workers;

/// The SystemC side of a Device: a Gpu, its memory, and the kernel that runs them.
class TimedGpu final : public WarmableHardware {
 public:
  /// `memory` is by physical address.
  TimedGpu(const GpuConfig& config, const MemoryMap& memory, const SmParts& parts,
           Workers* workers = nullptr, const PlatformLibrary& platform = {});
  ~TimedGpu() override;

  void start_kernel(const CommandPtr& command, Cycle overhead_cycles) override;
  void start_copy(const CommandPtr& command, CopyTime time) override;
  Slice run(Cycle now, Cycle limit) override;
  void interrupt() override;
  void note_outside_event() override;
  [[nodiscard]] std::optional<Progress> progress(const Launch& launch) const override;
  [[nodiscard]] Misses misses_of(std::span<const LineUse> uses) const override;
  void warm(std::span<const LineUse> uses) override;

  // See ContentsPort.
  [[nodiscard]] ChipContents contents(Cycle cycle) const;
  void put_contents(const ChipContents& contents, Cycle cycle);

  /// Tells users' modules that the simulation is over, and destroys a platform's.
  void end_simulation();
  /// See LaunchControl::is_deadlock.
  void judge_livelocks(std::function<bool(Cycle)> is_deadlock);
  /// Call before a region's memory goes away.
  void withdraw(const Region& region);
  [[nodiscard]] const Counters& counters() const;
  /// See Engine::on_window_timed.
  void time_windows(std::function<void(std::span<const double>)> on_window);

 private:
  class Top;

  /// Makes its kernel SystemC's present one, until the result is destroyed.
  [[nodiscard]] SystemcContext::Kept visit() const { return SystemcContext::Kept(context_); }

  bool has_foreign_modules_;
  SystemcContext context_;
  std::unique_ptr<Top> top_;
  bool ended_ = false;
};

}  // namespace warpsim
