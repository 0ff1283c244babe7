#include "host/runner.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "driver/diagnostics.h"
#include "host/explanations.h"
#include "host/progress_line.h"
#include "host/statistics.h"
#include "report/collection/collector.h"
#include "rtl/cosim/co_simulation.h"
#include "system/interruption.h"

namespace warpsim {
namespace {

/// Names a file, to which each window adds a line: when it ended, and its domains' seconds.
constexpr const char* kWindowTimesVariable = "WARPSIM_WINDOW_TIMES";

HostOptions host_options_of(const RunSettings& settings) {
  HostOptions host{settings.threads != 0 ? Threads{settings.threads} : Threads::automatic()};
  if (const char* path = std::getenv(kWindowTimesVariable)) {
    host.on_window_timed = [file = std::make_shared<std::ofstream>(path, std::ios::app)](
                               std::span<const double> seconds) {
      const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
      *file << fmt::format("{:.6f} {:.2e}\n", now.count(), fmt::join(seconds, " ")) << std::flush;
    };
  }
  return host;
}

}  // namespace

void report(std::string_view severity, std::string_view message) {
  const std::string line = fmt::format("warpsim: {}: {}\n", severity, message);
  std::fputs(line.c_str(), stderr);
  if (const char* copy = std::getenv(kReportsVariable)) std::ofstream(copy, std::ios::app) << line;
}

Runner::Runner(RunSettings settings, std::optional<RunFolder> folder, RecordSink* traces)
    : settings_(std::move(settings)),
      folder_(std::move(folder)),
      sender_(settings_.trace_socket, [this] { return claim_traces(); }),
      device_(settings_.config, settings_.rtl, host_options_of(settings_)) {
  if (!settings_.trace.any()) return;
  TracedRtl rtl;
  if (const rtl::CoSimulation* lanes = device_.co_simulation())
    rtl = {lanes->lane_signals(), [this](uint32_t sm) { return settings_.rtl.covers(sm); }};
  device_.transfer_observer = &tracer_.emplace(settings_.config, settings_.trace,
                                               traces != nullptr ? *traces : sender_, rtl);
  if (settings_.trace.report) tracer_->add_view(make_report_collector);
}

bool Runner::claim_traces() const {
  if (folder_ && folder_->claim_traces()) return true;
  report("warning", "another process of the program uses the GPU; only the first is traced");
  return false;
}

std::optional<Refusal> Runner::check(const Program& program, const LaunchShape& shape) {
  std::optional<Refusal> refusal = check_launch(device_.config(), program, shape);
  if (refusal) {
    const std::string message = fmt::format("kernel {} was not launched: {}",
                                            short_kernel_name(program.name), refusal->reason);
    if (warned_.insert(message).second) report("error", message);
  }
  return refusal;
}

std::optional<Fault> Runner::launch(const Program& program, const LaunchShape& shape,
                                    std::vector<uint8_t> parameters) {
  warn_of_newer_features(program);
  Device::RunOptions options;
  options.mode = launches_++ < settings_.fast_forward ? Mode::kFunctional : settings_.mode;
  options.max_cycles = settings_.max_cycles - std::min(cycles_spent_, settings_.max_cycles);
  const Interruption interruption;
  if (tracer_ && options.mode == Mode::kTimed)
    options.observer = tracer_->watch(launches_ - 1, short_kernel_name(program.name));
  options.stop = [this] { return Interruption::caught() != 0 || (tracer_ && tracer_->failed()); };
  const Cycle before = device_.now();
  LaunchResult result;
  {
    ProgressLine progress(!settings_.quiet, short_kernel_name(program.name), shape.grid.volume());
    options.progress = [&progress](uint64_t blocks) { progress.update(blocks); };
    options.seems_hung = [&](const std::vector<StuckLanes>& lanes) {
      progress.erase();
      warn_of_hang(program, lanes);
    };
    result = device_.run(program, shape, std::move(parameters), options);
  }
  if (options.mode == settings_.mode) cycles_spent_ += device_.now() - before;
  collect_from_kernel(program);
  if (result.rtl) warn_of_mismatch(program, *result.rtl);
  if (folder_) folder_->log_launch(launch_statistics(device_.config(), program, shape, result));

  const std::optional<Fault>& fault = result.outcome.fault;
  // `warpsim run` knows why a trace could not be written, and says so.
  if (tracer_ && tracer_->failed()) throw RunEnded{kExitBadInput};
  if (Interruption::caught() != 0) {
    report("error",
           fmt::format("interrupted in kernel {}{}", short_kernel_name(program.name),
                       explain_stuck_lanes(result.outcome.stuck, program, device_.config())));
    throw RunEnded{kExitSignalled + Interruption::caught()};
  }
  if (fault && fault->kind >= Fault::Kind::kDeadlock) give_up(program, result.outcome);
  if (fault) report("error", explain_fault(*fault, program, device_.memory()));
  if (launches_ == settings_.max_launches) {
    report("note", fmt::format("stopped the program after launch {} (--max-launches)", launches_));
    throw RunEnded{0};
  }
  return fault;
}

void Runner::give_up(const Program& program, const Outcome& outcome) {
  std::string message = explain_fault(*outcome.fault, program, device_.memory());
  if (outcome.fault->kind < Fault::Kind::kCoSimulation)
    message += explain_stuck_lanes(outcome.stuck, program, device_.config());
  report("error", message);
  throw RunEnded{kExitUnfinished};
}

void Runner::warn_once(const std::string& key, const std::string& message) {
  if (warned_.insert(key).second) report("warning", message);
}

void Runner::warn_of_newer_features(const Program& program) {
  for (const std::string& feature : program.newer_features) {
    warn_once(feature,
              fmt::format("kernel {} uses {}, which {} lacks; it runs at a guessed cost",
                          short_kernel_name(program.name), feature, device_.config().gpu.name));
  }
}

void Runner::warn_of_hang(const Program& program, const std::vector<StuckLanes>& lanes) {
  warn_once("hang in " + program.name,
            fmt::format("kernel {} may hang: its warps keep looping and no block ends. It runs on "
                        "until Ctrl-C or --max-cycles.{}",
                        short_kernel_name(program.name),
                        explain_stuck_lanes(lanes, program, device_.config())));
}

void Runner::warn_of_mismatch(const Program& program, const rtl::Tally& tally) {
  if (!tally.first_counted.fault) return;
  warn_once("RTL mismatch", explain_fault(*tally.first_counted.fault, program, device_.memory()) +
                                "; later ones are only counted");
}

void Runner::collect_from_kernel(const Program& program) {
  DeviceServices& services = device_.services();
  for (const auto& entry : services.printed) printed_ += entry.second;
  services.printed.clear();
  if (services.near_miss) {
    warn_once(program.name, explain_fault(services.near_miss->second, program, device_.memory()) +
                                "; silicon lets so near a miss pass, and so does warpsim");
    services.near_miss.reset();
  }
}

void Runner::flush_printf() {
  if (printed_.empty()) return;
  std::fwrite(printed_.data(), 1, printed_.size(), stdout);
  std::fflush(stdout);
  printed_.clear();
}

void Runner::log_exit(int status) const {
  if (folder_) folder_->log_exit(status);
}

}  // namespace warpsim
