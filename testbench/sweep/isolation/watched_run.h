#pragma once

#include <map>
#include <set>

#include "sweep/isolation/file_view.h"
#include "system/process.h"

namespace warpsim::sweep {

/// Whether this system lets a process trace its children, which some forbid.
bool can_watch_files();

/// A command and all that it starts. It must be the only child of this process.
class WatchedRun {
 public:
  enum class Ending : uint8_t {
    kExited,
    kTimedOut,
    /// By SIGTERM.
    kCalledOff,
    /// See HeldFiles.
    kMustStartOver,
    /// One of its processes could not be watched, and was ended before it touched a file.
    kUnwatchable
  };

  /// Starts the command, which is detached. Its file calls go through `view`, if there is one.
  WatchedRun(const Command& command, FileView* view);
  /// Lets the held signals through again.
  ~WatchedRun();
  WatchedRun(const WatchedRun&) = delete;
  WatchedRun& operator=(const WatchedRun&) = delete;

  /// Returns when none of its processes is left. 0 seconds is no limit.
  Ending await(double timeout_seconds);
  [[nodiscard]] const ExitStatus& status() const { return status_; }

 private:
  Ending serve(double timeout_seconds);
  /// False if the thread cannot be watched.
  bool resume(pid_t thread, int wait_status);
  bool steer(pid_t thread);
  void end_all();

  FileView* view_;
  /// SIGTERM and the end of a child wait to be asked for.
  sigset_t held_{};
  pid_t first_ = 0;
  std::set<pid_t> threads_;
  /// Those that are in a call that was changed.
  std::map<pid_t, StoppedThread> steered_;
  ExitStatus status_;
};

}  // namespace warpsim::sweep
