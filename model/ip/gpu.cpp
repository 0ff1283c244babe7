#include "warpsim/gpu.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cmath>

#include "config/load.h"
#include "config/part_slots.h"
#include "hardware/sm/scheduler/policy.h"
#include "ip/gpu_parts.h"
#include "output/rtl_options.h"
#include "support/error.h"

namespace warpsim {
namespace {

constexpr double kMostClockError = 0.01;

/// The platform owns the time resolution, and a cycle must be a whole number of its steps.
void check_clock(const GpuConfig& config) {
  const double period_seconds = 1e-6 / config.gpu.clock_mhz;
  const sc_core::sc_time rounded(period_seconds, sc_core::SC_SEC);
  if (std::abs(rounded.to_seconds() / period_seconds - 1) <= kMostClockError) return;
  throw InputError(fmt::format(
      "SystemC's time resolution of {} is too coarse for gpu.clock_mhz ({}); 1 ps is fine enough",
      sc_core::sc_get_time_resolution().to_string(), config.gpu.clock_mhz));
}

std::filesystem::path prefix_of_library() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&prefix_of_library), &library);
  std::filesystem::path folder = std::filesystem::weakly_canonical(library.dli_fname).parent_path();
  return folder.parent_path();
}

GpuDesign design_of(const Gpu::Options& options) {
  GpuConfig config =
      load_config(options.chip, options.settings, options.limits == Gpu::Limits::kRelaxed);
  if (options.policy) config.sm.own_policy = std::make_shared<OwnPolicy>(OwnPolicy{options.policy});
  check_clock(config);
  const auto given = [](const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(text);
  };
  // They are written later, when the platform may have changed its folder.
  const auto file = [&given](const std::string& name) {
    return given(name.empty() ? name : std::filesystem::absolute(name).string());
  };
  const TraceOptions traces{
      file(options.wave),         file(options.trace),         file(options.timeline),
      file(options.report),       given(options.wave_sm),      given(options.wave_launch),
      given(options.wave_cycles), given(options.wave_signals), options.trace_addresses};
  const RtlOptions rtl{options.rtl,
                       given(options.rtl_sm),
                       given(options.rtl_lane),
                       options.rtl_count_mismatches,
                       options.rtl_all_nets,
                       given(options.rtl_vectors)};
  Recording recording{traces, traces.settings(config, true), file(options.stats),
                      rtl.settings(config, prefix_of_library(), false)};
  traces.show_rtl(recording.settings, recording.rtl.sms_in_rtl());
  return {with_parts_anchored(std::move(config)), std::move(recording)};
}

}  // namespace

Gpu::Gpu(const sc_core::sc_module_name& name, const std::string& chip,
         const std::vector<std::string>& settings, Limits limits)
    : Gpu(name, Options{chip, settings, limits}) {}

Gpu::Gpu(const sc_core::sc_module_name& name, const std::string& chip,
         const std::vector<std::string>& settings, Limits limits, PolicyFactory policy)
    : Gpu(name, Options{chip, settings, limits, std::move(policy)}) {}

Gpu::Gpu(const sc_core::sc_module_name& name, const Options& options)
    : Gpu(name, design_of(options)) {}

Gpu::Gpu(const sc_core::sc_module_name& name, const GpuDesign& design)
    : sc_module(name),
      control("control"),
      memory("memory"),
      interrupt("interrupt"),
      reset("reset"),
      parts_(std::make_unique<GpuParts>(design)) {
  control.bind(parts_->registers.socket);
  parts_->registers.interrupt.bind(interrupt);
  parts_->registers.reset.bind(reset);
  parts_->bus.socket.bind(memory);
}

Gpu::~Gpu() = default;

void Gpu::trace(sc_core::sc_trace_file* file) const { parts_->recorder.trace_to(file, name()); }

}  // namespace warpsim
