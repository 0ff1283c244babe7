#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "config/gpu_config.h"
#include "host/device.h"
#include "trace/launch_log.h"
#include "trace/settings.h"

namespace warpsim {

/// Exit statuses other than the simulated program's own.
inline constexpr int kExitBadInput = 2;
inline constexpr int kExitUnfinished = 3;
/// Plus the signal, as a shell has it.
inline constexpr int kExitSignalled = 128;

struct RunSettings {
  GpuConfig config;
  Mode mode = Mode::kTimed;
  /// Over all launches together.
  Cycle max_cycles = kNever;
  /// How many launches at the start run in functional mode.
  uint64_t fast_forward = 0;
  uint64_t max_launches = kNever;
  bool quiet = false;
  TraceSettings trace{};
  /// The socket to send the traces to, inherited from `warpsim run`.
  int trace_socket = -1;
  rtl::Settings rtl{};
  /// 0 for as many as help.
  uint32_t threads = 0;
  PlatformLibrary platform{};
};

/// How `warpsim run` talks to the runtime inside the program: settings go in, and a record comes
/// out after each launch, so that those survive a crash. It is private to one build of warpsim.
class RunFolder {
 public:
  /// The environment variable that names it.
  static constexpr const char* kVariable = "WARPSIM_RUN_FOLDER";

  explicit RunFolder(std::filesystem::path path) : path_(std::move(path)) {}

  void write_settings(const RunSettings& settings) const;
  [[nodiscard]] RunSettings read_settings() const;
  void log_launch(const nlohmann::ordered_json& launch) const;
  void log_host_timing() const;
  void log_untimed_call(const char* name) const;
  void log_exit(int status) const;
  /// True for the first process of the run to ask.
  [[nodiscard]] bool claim_traces() const;
  [[nodiscard]] LaunchLog read_log() const;

 private:
  void append(const char* file, const std::string& text) const;

  std::filesystem::path path_;
};

}  // namespace warpsim
