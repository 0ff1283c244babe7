#pragma once

#include <functional>
#include <memory>
#include <span>

#include "config/gpu_config.h"
#include "execution/progress.h"
#include "hardware/protocol/grid_payloads.h"
#include "host/systemc_context.h"

namespace warpsim {

struct SmParts;
class Workers;

/// The SystemC side of a Device: the Chip, its memory, and the kernel that runs them.
class TimedGpu {
 public:
  /// `memory` is by physical address.
  TimedGpu(const GpuConfig& config, const MemoryMap& memory, const SmParts& parts,
           Workers* workers = nullptr);
  ~TimedGpu();

  /// Simulates until the launch has ended.
  void run(KernelLaunch& request, const ProgressCheck& goes_on);
  /// Call before a region's memory goes away.
  void withdraw(const Region& region);
  [[nodiscard]] const Counters& counters() const;
  /// See Engine::on_window_timed.
  void time_windows(std::function<void(std::span<const double>)> on_window);

 private:
  class Top;

  SystemcContext context_;
  std::unique_ptr<Top> top_;
};

}  // namespace warpsim
