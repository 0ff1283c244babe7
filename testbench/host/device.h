#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "driver/kernels.h"
#include "execution/progress.h"
#include "host/allocations.h"
#include "probe/probe.h"
#include "rtl/cosim/settings.h"
#include "rtl/cosim/tally.h"
#include "support/workers.h"

namespace warpsim {

class TimedGpu;
namespace rtl {
class CoSimulation;
}

enum class Mode : uint8_t { kTimed, kFunctional };

/// An image whose variables are in device memory.
struct LoadedImage {
  explicit LoadedImage(std::vector<ptx::Module> modules) : image(std::move(modules)) {}

  ptx::Image image;
  VariableLayout variables;
  std::map<const ptx::Symbol*, Program> programs;
};

struct LaunchResult {
  Outcome outcome;
  Occupancy occupancy;
  /// These are zero or empty in functional mode.
  Cycle cycles = 0;
  Cycle overhead_cycles = 0;
  CounterValues counters;
  /// If any lanes are from RTL.
  std::optional<rtl::Tally> rtl;
};

/// How the host simulates. None of it changes a result.
struct HostOptions {
  Threads threads{};
  /// See SmParts.
  bool direct_registers = true;
  /// See Engine::on_window_timed.
  std::function<void(std::span<const double>)> on_window_timed{};
};

/// One GPU as a host program sees it: allocate, load, launch. It knows nothing of CUDA's API.
class Device {
 public:
  struct Limits {
    uint64_t stack_bytes = kDefaultStackBytes;
    uint64_t heap_bytes = 8U << 20;
  };

  struct RunOptions {
    Mode mode = Mode::kTimed;
    Cycle max_cycles = kNever;
    /// Told of all that happens in a timed launch, if not null.
    Observer* observer = nullptr;
    /// Asked now and then whether to cut the launch short.
    std::function<bool()> stop = [] { return false; };
    /// Told now and then how many blocks have ended.
    std::function<void(uint64_t)> progress = [](uint64_t /*blocks*/) {};
    /// Told where the lanes are, once, if the launch goes on for long without progress.
    std::function<void(const std::vector<StuckLanes>&)> seems_hung = [](const auto& /*lanes*/) {};
  };

  /// Throws InputError if the lanes from RTL cannot be had.
  explicit Device(GpuConfig config, const rtl::Settings& rtl = {}, HostOptions host = {});
  ~Device();

  [[nodiscard]] const GpuConfig& config() const { return config_; }
  /// Null if no lanes are from RTL.
  [[nodiscard]] const rtl::CoSimulation* co_simulation() const { return co_simulation_.get(); }
  Allocations& memory() { return memory_; }
  DeviceServices& services() { return services_; }
  Limits& limits() { return limits_; }

  /// Throws InputError if the variables do not fit.
  LoadedImage& load(std::vector<ptx::Module> modules);
  /// Lowers the kernel on first use. Throws as lower_kernel() does.
  const Program& program(LoadedImage& image, const ptx::Symbol& kernel,
                         uint32_t machine_registers = 0);
  /// Runs a grid that check_launch has passed.
  LaunchResult run(const Program& program, const LaunchShape& shape,
                   std::vector<uint8_t> parameters, const RunOptions& options);
  /// Frees all memory and unloads all images.
  void reset();

  /// Simulated time, which launches and transfers advance.
  [[nodiscard]] Cycle now() const { return now_; }
  void charge_transfer(uint64_t bytes, bool crosses_host_link);
  /// Told of those, if not null.
  Observer* transfer_observer = nullptr;

 private:
  Region allocate_internal(uint64_t bytes, MemoryKind kind);
  void run_timed(const Launch& launch, Observer* observer, const ProgressCheck& goes_on,
                 LaunchResult& result);

  GpuConfig config_;
  HostOptions host_;
  Workers workers_;
  Allocations memory_;
  DeviceServices services_;
  Limits limits_;
  std::vector<std::unique_ptr<LoadedImage>> images_;
  std::map<std::string, uint32_t> kernels_by_symbol_;
  std::unique_ptr<rtl::CoSimulation> co_simulation_;
  /// Built by the first timed launch.
  std::unique_ptr<TimedGpu> timed_;
  Cycle now_ = 0;
};

}  // namespace warpsim
