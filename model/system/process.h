#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <csignal>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpsim {

struct Command {
  std::vector<std::string> arguments;
  /// Added to the environment.
  std::map<std::string, std::string> environment{};
  /// Standard output is the simulated program's alone, so a tool's goes elsewhere. kToFile takes
  /// standard error along, and kAloneToFile does not.
  enum class Output : uint8_t { kInherit, kToStandardError, kToFile, kAloneToFile };
  Output output = Output::kToStandardError;
  std::filesystem::path output_file{};
  /// Where standard error goes, if not to `output_file` too.
  std::filesystem::path error_file{};
  /// Gives it a process group of its own and no input, out of the terminal's reach.
  bool detached = false;
  /// What it is sent if warpsim dies first.
  int orphan_signal = SIGKILL;
  /// Taken out of the environment.
  std::vector<std::string> unset{};
};

struct ExitStatus {
  /// As a shell gives it: 128 and the signal, if one ended the process.
  int code = 0;
  int signal = 0;
  /// What the process cost: user and system time, and resident memory.
  double cpu_seconds = 0;
  uint64_t peak_bytes = 0;

  /// From what wait4 gives.
  static ExitStatus of(int wait_status, const rusage& usage = {});
};

/// For a new child of `parent`. Returns only if it fails.
void become(const Command& command, pid_t parent);

/// The caller must wait for it. Throws InputError if it cannot start.
pid_t start_command(const Command& command);

/// Runs a command and waits. Meanwhile an interrupt goes to it, so that the caller can tidy up.
/// Throws InputError if it cannot start.
ExitStatus run_command(const Command& command);

std::optional<std::filesystem::path> find_on_path(const std::string& name);

std::filesystem::path own_executable();

/// `relative` to the folder that holds warpsim's bin/.
std::filesystem::path installed_path(const std::filesystem::path& relative);

}  // namespace warpsim
