#include "warpsim/gpu.h"

#include <fmt/format.h>

#include <cmath>

#include "config/load.h"
#include "hardware/chip/chip.h"
#include "hardware/memory/device_memory.h"
#include "hardware/sm/scheduler/policy.h"
#include "hardware/sm/scheduler/policy_library.h"
#include "ip/command_processor.h"
#include "ip/control_registers.h"
#include "ip/data_mover.h"
#include "support/error.h"

namespace warpsim {
namespace {

constexpr double kMostClockError = 0.01;

/// The platform owns the time resolution, and a cycle must be a whole number of its steps.
const GpuConfig& with_usable_clock(const GpuConfig& config) {
  const double period_seconds = 1e-6 / config.gpu.clock_mhz;
  const sc_core::sc_time rounded(period_seconds, sc_core::SC_SEC);
  if (std::abs(rounded.to_seconds() / period_seconds - 1) <= kMostClockError) return config;
  throw InputError(fmt::format(
      "SystemC's time resolution of {} is too coarse for gpu.clock_mhz ({}); 1 ps is fine enough",
      sc_core::sc_get_time_resolution().to_string(), config.gpu.clock_mhz));
}

GpuConfig with_policy(GpuConfig config, PolicyFactory policy) {
  if (policy) config.sm.own_policy = std::make_shared<OwnPolicy>(OwnPolicy{std::move(policy)});
  return with_policy_anchored(std::move(config));
}

}  // namespace

struct [[gnu::visibility("hidden")]] Gpu::Parts {
  explicit Parts(const GpuConfig& loaded) : config(with_usable_clock(loaded)) {}

  const GpuConfig config;
  Chip chip{"chip", config, Chip::Setting::kInPlatform};
  /// The DRAM channels get requests without data here, so their memory holds nothing.
  const MemoryMap no_regions;
  DeviceMemory no_memory{"no_memory", config.dram.channels, no_regions};
  /// A driver in a platform moves its own data.
  OneWaySocket<MemoryCopy> copies{"copies"};
  BusMaster bus{"bus"};
  DataMover mover{"mover", config.dram.channels, Clock(config.gpu.clock_mhz), bus};
  CommandProcessor processor{"processor", config, bus};
  ControlRegisters registers{"registers", config.gpu};
};

Gpu::Gpu(const sc_core::sc_module_name& name, const std::string& chip,
         const std::vector<std::string>& settings, Limits limits)
    : Gpu(name, chip, settings, limits, nullptr) {}

Gpu::Gpu(const sc_core::sc_module_name& name, const std::string& chip,
         const std::vector<std::string>& settings, Limits limits, PolicyFactory policy)
    : sc_module(name),
      control("control"),
      memory("memory"),
      interrupt("interrupt"),
      reset("reset"),
      parts_(std::make_unique<Parts>(with_policy(
          load_config(chip, settings, limits == Limits::kRelaxed), std::move(policy)))) {
  Parts& parts = *parts_;
  control.bind(parts.registers.socket);
  parts.registers.interrupt.bind(interrupt);
  parts.registers.reset.bind(reset);
  parts.bus.socket.bind(memory);
  parts.processor.chip.bind(parts.chip.control);
  parts.copies.bind(parts.chip.copies);
  parts.chip.memory.bind(parts.no_memory.channels);
  parts.chip.to_tap.bind(parts.mover.above);
  parts.mover.below.bind(parts.chip.from_tap);

  parts.registers.on_doorbell = [&parts](uint32_t command, uint64_t descriptor,
                                         const sc_core::sc_time& delay) {
    parts.processor.submit(command, descriptor, delay);
  };
  parts.registers.on_reset = [&parts] {
    parts.processor.abandon();
    parts.chip.launches().interrupt();
  };
  parts.registers.is_draining = [&parts] { return parts.processor.draining(); };
  parts.processor.on_end = [&parts](CommandResults results) {
    parts.registers.end_command(std::move(results));
  };
  parts.bus.on_error = [&parts] { parts.chip.launches().interrupt(); };
}

Gpu::~Gpu() = default;

}  // namespace warpsim
