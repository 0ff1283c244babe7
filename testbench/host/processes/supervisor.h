#pragma once

#include <chrono>
#include <csignal>
#include <map>

#include "host/processes/process_folder.h"
#include "system/process.h"

namespace warpsim {

/// Waits for a command and for the processes that it leaves behind, and passes signals on to them.
/// While one exists, this process adopts their orphans, and other threads must block signals.
class Supervisor {
 public:
  Supervisor(RunFolder folder, const RunRoot& root, bool quiet);
  ~Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  /// Afterwards no process of the command uses the GPU. Throws InputError if it cannot start.
  ExitStatus run(const Command& command);

 private:
  using Timer = std::chrono::steady_clock;

  /// What the processes have done so far.
  struct Activity {
    size_t processes = 0;
    Cycle cycles = 0;
    uint64_t cpu_ticks = 0;
  };

  /// Returns after a signal, the end of a child, or a moment.
  void await_news();
  void pass_on(const siginfo_t& signal);
  void end_stubborn_kernels();
  void await_leftovers();
  void end_leftovers();
  [[nodiscard]] bool has_leftovers() const;
  [[nodiscard]] std::vector<ProcessFolder> users() const;
  [[nodiscard]] Activity activity() const;

  RunFolder folder_;
  RunRoot root_;
  bool quiet_;
  sigset_t held_{};
  sigset_t blocked_before_{};
  pid_t command_ = 0;
  std::optional<ExitStatus> status_;
  bool has_children_ = true;
  bool interrupted_ = false;
  /// Those that were in a kernel at the last Ctrl-C, with how many launches they had ended.
  std::map<std::filesystem::path, uint64_t> interrupted_kernels_;
  bool ended_kernel_ = false;
};

}  // namespace warpsim
