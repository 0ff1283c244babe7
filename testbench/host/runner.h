#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "host/device.h"
#include "host/run_folder.h"
#include "trace/tracer.h"

namespace warpsim {

/// Names a file that gets a copy of each report, wherever the program sends its standard error.
inline constexpr const char* kReportsVariable = "WARPSIM_REPORTS";

/// Writes "warpsim: SEVERITY: message" to standard error.
void report(std::string_view severity, std::string_view message);

/// Thrown when warpsim must end the run. Its reason has been reported.
struct RunEnded {
  int exit_status;
};

/// Runs launches as the settings say, tells the user what goes wrong, and logs the statistics.
class Runner {
 public:
  /// Traces go to `traces` or, without one, to the settings' socket.
  Runner(RunSettings settings, std::optional<RunFolder> folder, RecordSink* traces = nullptr);

  Device& device() { return device_; }

  /// Reports and returns the limit that a launch breaks, if any.
  std::optional<Refusal> check(const Program& program, const LaunchShape& shape);
  /// Runs a launch that passed. Returns a fault that silicon reports too; throws RunEnded for
  /// others.
  std::optional<Fault> launch(const Program& program, const LaunchShape& shape,
                              std::vector<uint8_t> parameters);
  /// Writes to standard output what kernels have printed.
  void flush_printf();
  void log_exit(int status) const;
  void warn_once(const std::string& key, const std::string& message);

 private:
  [[nodiscard]] bool claim_traces() const;
  [[noreturn]] void give_up(const Program& program, const Outcome& outcome);
  void warn_of_newer_features(const Program& program);
  void warn_of_hang(const Program& program, const std::vector<StuckLanes>& lanes);
  void warn_of_mismatch(const Program& program, const rtl::Tally& tally);
  void collect_from_kernel(const Program& program);

  RunSettings settings_;
  std::optional<RunFolder> folder_;
  RecordSender sender_;
  std::optional<Tracer> tracer_;
  Device device_;
  uint64_t launches_ = 0;
  Cycle cycles_spent_ = 0;
  std::string printed_;
  std::set<std::string> warned_;
};

}  // namespace warpsim
