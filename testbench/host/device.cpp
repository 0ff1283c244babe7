#include "host/device.h"

#include <fmt/format.h>

#include "driver/hang_watch.h"
#include "execution/functional/functional.h"
#include "hardware/sm/sm.h"
#include "host/timed_gpu.h"
#include "isa/floating_point_environment.h"
#include "rtl/cosim/co_simulation.h"
#include "support/error.h"

namespace warpsim {

Device::Device(GpuConfig config, const rtl::Settings& rtl, HostOptions host)
    : config_(std::move(config)),
      host_(std::move(host)),
      workers_(host_.threads),
      memory_(config_.gpu.memory_bytes()) {
  if (rtl.enabled()) co_simulation_ = std::make_unique<rtl::CoSimulation>(rtl, config_);
  memory_.on_release = [this](const Region& region) {
    if (timed_) timed_->withdraw(region.physical());
  };
}

Device::~Device() = default;

Region Device::allocate_internal(uint64_t bytes, MemoryKind kind) {
  const Allocation* allocation = memory_.allocate(bytes, kind, true);
  if (allocation == nullptr) {
    throw InputError(fmt::format(
        "the program's variables or heap need {} bytes more than gpu.memory_mib leaves", bytes));
  }
  return allocation->region;
}

LoadedImage& Device::load(std::vector<ptx::Module> modules) {
  const DefaultFloatingPoint environment;
  LoadedImage& loaded = *images_.emplace_back(std::make_unique<LoadedImage>(std::move(modules)));
  loaded.variables = place_variables(loaded.image, [this](uint64_t bytes, bool managed) {
    return allocate_internal(bytes, managed ? MemoryKind::kManaged : MemoryKind::kDevice);
  });
  return loaded;
}

const Program& Device::program(LoadedImage& image, const ptx::Symbol& kernel,
                               uint32_t machine_registers) {
  auto found = image.programs.find(&kernel);
  if (found == image.programs.end()) {
    const DefaultFloatingPoint environment;
    found = image.programs
                .emplace(&kernel, lower_kernel(image.image, kernel, image.variables, config_,
                                               machine_registers))
                .first;
    // Static kernels of two files can have one symbol, by which statistics would merge them.
    std::string& symbol = found->second.name;
    if (const uint32_t count = ++kernels_by_symbol_[symbol]; count > 1)
      symbol += "." + std::to_string(count);
  }
  return found->second;
}

LaunchResult Device::run(const Program& program, const LaunchShape& shape,
                         std::vector<uint8_t> parameters, const RunOptions& options) {
  const DefaultFloatingPoint environment;
  if (program.uses_heap && services_.heap_address == 0) {
    const Region heap =
        allocate_internal(std::max<uint64_t>(limits_.heap_bytes, kLineBytes), MemoryKind::kDevice);
    services_.heap_address = heap.address;
    services_.heap = {heap.address, heap.bytes};
  }
  LaunchResult result;
  result.occupancy = occupancy_of(config_, program, shape);

  Launch launch = plan_launch(config_, program, shape, std::move(parameters), limits_.stack_bytes);
  launch.memory = &memory_.map();
  launch.services = &services_;
  launch.max_cycles = options.max_cycles;
  if (shape.cooperative)
    launch.grid_workspace = allocate_internal(kLineBytes, MemoryKind::kDevice).address;
  launch.prepare();

  HangWatch watch(launch, config_.gpu.sms, now_);
  const ProgressCheck goes_on = [&](const Progress& progress) {
    options.progress(progress.blocks_ended);
    if (watch.first_suspects_hang(progress)) options.seems_hung(progress.live_lanes());
    return !options.stop();
  };
  if (options.mode == Mode::kTimed) {
    run_timed(launch, options.observer, goes_on, result);
  } else {
    result.outcome = run_functional(launch, config_.gpu.sms, now_, goes_on, workers_);
    now_ += config_.launch.overhead_cycles +
            divide_up<uint64_t>(result.outcome.warp_instructions, config_.gpu.sms);
  }
  if (shape.cooperative) memory_.release(*memory_.find(launch.grid_workspace));
  return result;
}

void Device::run_timed(const Launch& launch, Observer* observer, const ProgressCheck& goes_on,
                       LaunchResult& result) {
  if (!timed_) {
    const SmParts parts{co_simulation_ ? co_simulation_->factory() : nullptr,
                        host_.direct_registers};
    timed_ = std::make_unique<TimedGpu>(config_, memory_.physical_map(), parts, &workers_);
    timed_->time_windows(host_.on_window_timed);
  }
  KernelLaunch request{&launch, now_, observer};
  timed_->run(request, goes_on);
  now_ = request.end_cycle;
  result.outcome = std::move(request.outcome);
  result.cycles = request.end_cycle - request.cycle;
  result.overhead_cycles = request.start_cycle - request.cycle;
  result.counters = std::move(request.counters);
  if (!co_simulation_) return;
  result.rtl = co_simulation_->take_tally();
  // A fault of the kernel's own, even an earlier one, must not hide a bug of the lanes.
  if (result.rtl->first_fatal.fault) result.outcome.fault = result.rtl->first_fatal.fault;
}

void Device::reset() {
  memory_.release_all();
  images_.clear();
  kernels_by_symbol_.clear();
  services_ = {};
  limits_ = {};
}

void Device::charge_transfer(uint64_t bytes, bool crosses_host_link) {
  const DramConfig& dram = config_.dram;
  const uint64_t bytes_per_microsecond =
      crosses_host_link ? config_.host.megabytes_per_second
                        : uint64_t{dram.channels} * dram.bus_bytes * dram.data_rate_mts;
  const Cycle from = now_;
  now_ += config_.host.latency_cycles + bytes * config_.gpu.clock_mhz / bytes_per_microsecond;
  if (transfer_observer != nullptr)
    transfer_observer->observe(event::Transfer{from, now_, bytes, crosses_host_link});
}

}  // namespace warpsim
