#include "host/runner.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <tuple>

#include "driver/diagnostics.h"
#include "host/capturer.h"
#include "host/explanations.h"
#include "host/inspector.h"
#include "host/processes/turn.h"
#include "output/make_tracer.h"
#include "output/statistics.h"
#include "rtl/cosim/co_simulation.h"
#include "support/text.h"
#include "system/interruption.h"

namespace warpsim {
namespace {

/// Names a file, to which each window adds a line: when it ended, how long the line before took to
/// write, and its domains' seconds.
constexpr const char* kWindowTimesVariable = "WARPSIM_WINDOW_TIMES";

double host_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

HostOptions host_options_of(const RunSettings& settings) {
  HostOptions host{settings.threads != 0 ? Threads{settings.threads} : Threads::automatic()};
  if (const char* path = std::getenv(kWindowTimesVariable)) {
    host.on_window_timed = [file = std::make_shared<std::ofstream>(path, std::ios::app),
                            writing = 0.0](std::span<const double> seconds) mutable {
      const double now = host_seconds();
      *file << fmt::format("{:.6f} {:.2e} {:.2e}\n", now, writing, fmt::join(seconds, " "))
            << std::flush;
      writing = host_seconds() - now;
    };
  }
  return host;
}

/// What a launch takes of --max-cycles.
Cycle cycles_of(const LaunchResult& result, const GpuConfig& config) {
  if (result.cycles != 0) return result.charged_cycles;
  return config.launch.overhead_cycles +
         divide_up<uint64_t>(result.outcome.warp_instructions, config.gpu.sms);
}

}  // namespace

Runner::Runner(RunSettings settings, std::optional<RunFolder> folder, RecordSink* traces)
    : settings_(std::move(settings)),
      folder_(std::move(folder)),
      traces_(traces),
      device_(settings_.config, settings_.rtl, host_options_of(settings_), settings_.platform) {
  if (settings_.inspects())
    inspector_ = std::make_unique<Inspector>(settings_, folder_ ? &*folder_ : nullptr, device_);
  if (settings_.capture)
    capturer_ = std::make_unique<Capturer>(*settings_.capture, folder_->capture_file(), device_);
  if (settings_.sample) device_.sample();
}

Runner::~Runner() = default;

void Runner::take_turn() {
  if (std::exchange(has_turn_, true)) return;
  TraceSettings trace = settings_.trace;
  if (settings_.root.pid != 0) {
    turn_ = std::make_unique<Turn>(*folder_, settings_, device_.now());
    const RunCounts& before = turn_->before();
    launches_ = logged_ = before.submitted;
    dropped_ = before.submitted - before.logged;
    cycles_spent_ = before.spent_cycles;
    traces_ = turn_.get();
    trace = turn_->own_filters(trace);
    if (!settings_.rtl.vectors.empty())
      device_.co_simulation().move_vectors_to(turn_->vector_folder(settings_.rtl.vectors));
  }
  if (trace.any())
    tracer_ = make_tracer(settings_.config, trace, *traces_, &device_.co_simulation());
  device_.queue().transfer_observer = tracer_.get();
}

void Runner::note_fork() {
  if (!turn_) return;
  turn_->note_fork();
  // The parent's kernels may still be on this copy of the chip, and point to them.
  std::ignore = turn_.release();
  std::ignore = tracer_.release();
  has_turn_ = false;
  ++forks_;
  unlogged_.clear();
}

void Runner::note_progress() {
  if (!turn_) return;
  turn_->reach(launches_, cycles_spent_, device_.now(), launches_ - logged_,
               device_.queue().runs_kernels());
}

Mode Runner::mode() {
  take_turn();
  return launches_ < settings_.fast_forward ? Mode::kFunctional : settings_.mode;
}

bool Runner::has_last_launch() {
  take_turn();
  return launches_ >= settings_.max_launches;
}

bool Runner::lost_output() const {
  return (tracer_ && tracer_->failed()) || device_.co_simulation().lost_vectors();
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

Device::RunOptions Runner::options_for(const Program& program, const LaunchShape& shape,
                                       uint64_t number) {
  Device::RunOptions options;
  options.mode = mode();
  options.stop = [this] { return Interruption::caught() != 0 || lost_output(); };
  options.progress = [this, &program, number, blocks = shape.grid.volume()](uint64_t ended) {
    if (!progress_ || progress_number_ != number)
      progress_.emplace(!settings_.quiet, short_kernel_name(program.name), blocks);
    progress_number_ = number;
    progress_->update(ended);
  };
  options.seems_hung = [this, &program](const std::vector<StuckLanes>& lanes) {
    progress_->erase();
    warn_of_hang(program.as_run(), lanes);
  };
  return options;
}

CommandPtr Runner::submit(KernelRequest request, std::vector<CommandPtr> after, Cycle cycle) {
  CommandQueue& queue = device_.queue();
  if (has_last_launch()) {
    // Earlier processes may have taken them all.
    if (!queue.runs_kernels()) end_if_due();
    return queue.submit(Delay{}, after, cycle);
  }
  const Program& program = *request.program;
  if (turn_) turn_->note_kernel(program);
  warn_of_newer_features(program);
  const Device::RunOptions options = options_for(program, request.shape, launches_);
  const bool counts = options.mode == settings_.mode;
  std::vector<uint8_t> parameters = std::exchange(request.parameters, {});
  const auto on_result = [this, request, counts, forks = forks_,
                          number = launches_](std::optional<LaunchResult> result) {
    if (forks != forks_) {
      if (result) take_result(request, *result);
      return;
    }
    log_in_order(number, result ? statistics_of(request, *result) : nullptr);
    if (!result) {
      ++dropped_;
      return;
    }
    if (counts) cycles_spent_ += cycles_of(*result, device_.config());
    note_progress();
    take_result(request, *result);
  };
  KernelWork work =
      device_.work_of(program, request.shape, std::move(parameters), options, on_result);
  work.launch.priority = request.priority;
  work.in_graph = request.in_graph;
  work.may_be_sampled = !settings_.trace.launches.holds(launches_ - dropped_);
  if (inspector_) {
    work.watch = [this, forks = forks_, number = launches_, stream = request.stream](
                     const Launch& launch, Knowledge& order) {
      return inspector_->watch(launch, number - dropped_, stream, order,
                               forks == forks_ ? traces_ : nullptr);
    };
  }
  work.on_start = [this, forks = forks_, number = launches_++,
                   stream = request.stream](KernelWork& kernel) {
    Launch& launch = kernel.launch;
    launch.max_cycles = settings_.max_cycles - std::min(cycles_spent_, settings_.max_cycles);
    if (tracer_ && forks == forks_ && kernel.mode == Mode::kTimed) {
      kernel.observer = tracer_->watch(number - dropped_, short_kernel_name(launch.program->name),
                                       stream, &launch);
    }
  };
  if (capturer_) capturer_->consider(request, launches_ - 1 - dropped_, work);
  // The device is in one mode at a time.
  if (counts) after.push_back(fast_forwarded_);
  CommandPtr command = queue.submit(std::move(work), after, cycle, request.stream);
  if (!counts) fast_forwarded_ = queue.submit(Delay{}, std::array{fast_forwarded_, command}, cycle);
  note_progress();
  return command;
}

std::unique_ptr<nlohmann::ordered_json> Runner::statistics_of(const KernelRequest& request,
                                                              const LaunchResult& result) {
  if (!folder_) return nullptr;
  auto statistics = std::make_unique<nlohmann::ordered_json>(
      launch_statistics(device_.config(), *request.program, request.shape, result, request.stream));
  if (const std::optional<Fault>& fault = result.outcome.fault)
    (*statistics)["fault"]["cause"] =
        explain_cause(*fault, request.program->as_run(), device_.memory());
  return statistics;
}

void Runner::take_result(const KernelRequest& request, const LaunchResult& result) {
  const Program& program = request.program->as_run();
  const std::string history =
      result.outcome.history.empty() ? "" : "\n" + indented_lines(result.outcome.history);
  progress_.reset();
  if (inspector_) inspector_->log_findings();
  collect_from_kernels();
  if (result.rtl) warn_of_mismatch(program, *result.rtl);
  const std::optional<Fault>& fault = result.outcome.fault;
  const auto stuck_lanes = [&] {
    return explain_stuck_lanes(result.outcome.stuck, program, device_.config());
  };
  if (lost_output()) {
    // Whoever could not write it says why.
    exit_status_ = kExitBadInput;
  } else if (Interruption::caught() != 0) {
    report("error", fmt::format("interrupted in kernel {}{}{}", short_kernel_name(program.name),
                                stuck_lanes(), history));
    exit_status_ = kExitSignalled + Interruption::caught();
  } else if (fault && fault->kind != Fault::Kind::kCancelled) {
    const bool endless =
        fault->kind >= Fault::Kind::kDeadlock && fault->kind < Fault::Kind::kCoSimulation;
    report("error", explain_fault(*fault, program, device_.memory()) +
                        (endless ? stuck_lanes() : "") + history);
    if (fault->kind >= Fault::Kind::kDeadlock) exit_status_ = kExitUnfinished;
    if (!fault_) fault_ = fault;
  }
}

void Runner::log_in_order(uint64_t number, std::unique_ptr<nlohmann::ordered_json> statistics) {
  unlogged_[number] = std::move(statistics);
  while (unlogged_.contains(logged_)) {
    if (const auto next = std::move(unlogged_.extract(logged_++).mapped())) log_launch(*next);
  }
}

void Runner::log_launch(const nlohmann::ordered_json& launch) {
  turn_ ? turn_->log_launch(launch) : folder_->log_launch(launch);
}

void Runner::step(Cycle limit) {
  take_turn();
  if (turn_) turn_->watch_run();
  device_.queue().step(limit);
  if (inspector_ && !device_.queue().runs_kernels()) inspector_->log_findings();
  note_progress();
  if (device_.queue().has_run_late()) note_host_timing();
  if (!device_.queue().runs_kernels()) end_if_due();
}

void Runner::end_if_due() {
  if (!exit_status_ && Interruption::caught() != 0) {
    report("error", "interrupted");
    exit_status_ = kExitSignalled + Interruption::caught();
  }
  if (!exit_status_ && logged_ >= settings_.max_launches) {
    report("note", fmt::format("stopped the program after launch {} (--max-launches)", logged_));
    exit_status_ = 0;
  }
  if (!exit_status_) return;
  for (const auto& [number, statistics] : std::exchange(unlogged_, {})) {
    if (statistics) log_launch(*statistics);
  }
  throw RunEnded{*exit_status_};
}

std::optional<Fault> Runner::launch(KernelRequest request, Cycle cycle) {
  const Interruption interruption;
  submit(std::move(request), {}, std::max(cycle, device_.now()));
  while (device_.queue().can_step()) step();
  return fault_;
}

void Runner::reset_device() {
  device_.reset();
  fault_.reset();
}

void Runner::note_host_timing() {
  if (!std::exchange(host_timing_, true) && folder_) folder_->log_host_timing();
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

void Runner::collect_from_kernels() {
  DeviceServices& services = device_.services();
  for (const auto& entry : services.printed) printed_ += entry.second;
  services.printed.clear();
  if (!services.near_miss) return;
  const Fault miss = std::exchange(services.near_miss, std::nullopt)->second;
  // It is then a finding.
  if (settings_.check) return;
  warn_once(miss.program->name, explain_fault(miss, *miss.program, device_.memory()) +
                                    "; silicon lets so near a miss pass, and so does warpsim");
}

void Runner::flush_printf() {
  if (progress_) progress_->erase();
  if (printed_.empty()) return;
  std::fwrite(printed_.data(), 1, printed_.size(), stdout);
  std::fflush(stdout);
  printed_.clear();
}

void Runner::log_untimed_call(const char* name) const {
  if (folder_) folder_->log_untimed_call(name);
}

void Runner::log_refused_pointer(const char* call, uint64_t address, uint64_t bytes) {
  if (inspector_) inspector_->log_host_misuse(call, address, bytes);
}

void Runner::log_leaks() {
  // A forked child that never used the GPU has only its parent's.
  if (inspector_ && (forks_ == 0 || has_turn_)) inspector_->log_leaks();
}

void Runner::log_exit(int status) const {
  if (turn_) turn_->note_ended_by_warpsim();
  if (folder_) folder_->log_exit(status);
}

}  // namespace warpsim
