#include "sweep/isolation/watched_run.h"

#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstring>

#include "support/error.h"

namespace warpsim::sweep {
namespace {

/// Starts the command once it is being traced. Its first call is already one to stop at.
pid_t start_traced(const Command& command) {
  constexpr uintptr_t kOptions = PTRACE_O_EXITKILL | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACESECCOMP |
                                 PTRACE_O_TRACEEXEC | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
                                 PTRACE_O_TRACEVFORK;
  std::array<int, 2> gate{};
  const pid_t parent = getpid();
  const pid_t child = pipe(gate.data()) == 0 ? fork() : -1;
  if (child == 0) {
    close(gate[1]);
    char nothing = 0;
    if (read(gate[0], &nothing, 1) == 0 && close(gate[0]) == 0 && stop_at_file_calls())
      become(command, parent);
    std::perror(command.arguments[0].c_str());
    _exit(EXIT_FAILURE);
  }
  if (child < 0 || ptrace(PTRACE_SEIZE, child, nullptr, kOptions) != 0)
    throw InputError(fmt::format("cannot run {}: {}", command.arguments[0], std::strerror(errno)));
  for (const int end : gate) close(end);
  return child;
}

}  // namespace

bool can_watch_files() {
  const pid_t trial = fork();
  if (trial == 0)
    _exit(ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0 && stop_at_file_calls() ? 0 : 1);
  int status = 0;
  return trial > 0 && waitpid(trial, &status, 0) == trial && status == 0;
}

WatchedRun::WatchedRun(const Command& command, FileView* view) : view_(view) {
  sigemptyset(&held_);
  sigaddset(&held_, SIGTERM);
  sigaddset(&held_, SIGCHLD);
  sigprocmask(SIG_BLOCK, &held_, nullptr);
  first_ = view != nullptr ? start_traced(command) : start_command(command);
  threads_.insert(first_);
}

WatchedRun::~WatchedRun() { sigprocmask(SIG_UNBLOCK, &held_, nullptr); }

WatchedRun::Ending WatchedRun::await(double timeout_seconds) {
  const Ending ending = serve(timeout_seconds);
  end_all();
  return ending;
}

WatchedRun::Ending WatchedRun::serve(double timeout_seconds) {
  constexpr timespec kTick{0, 50'000'000};
  constexpr timespec kNoWait{};
  const auto start = std::chrono::steady_clock::now();
  for (bool idle = false; sigtimedwait(&held_, nullptr, idle ? &kTick : &kNoWait) != SIGTERM;) {
    // The first process is left to be collected, so that its number still names its group.
    siginfo_t event{};
    waitid(P_ALL, 0, &event, WEXITED | WNOHANG | WNOWAIT | __WALL);
    const pid_t thread = event.si_pid;
    if (thread == first_ && event.si_code != CLD_TRAPPED) return Ending::kExited;
    idle = thread == 0;
    int status = 0;
    if (!idle && waitpid(thread, &status, WNOHANG | __WALL) == thread && !resume(thread, status))
      return Ending::kUnwatchable;
    if (view_ != nullptr && view_->must_start_over()) return Ending::kMustStartOver;
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    if (timeout_seconds != 0 && spent.count() >= timeout_seconds) return Ending::kTimedOut;
  }
  return Ending::kCalledOff;
}

bool WatchedRun::resume(pid_t thread, int wait_status) {
  constexpr int kCallEnded = SIGTRAP | 0x80;
  auto steered = steered_.extract(thread);
  if (!WIFSTOPPED(wait_status)) {
    threads_.erase(thread);
    if (thread == first_) status_ = ExitStatus::of(wait_status);
    return true;
  }
  threads_.insert(thread);
  const int event = wait_status >> 16;
  const int signal = WSTOPSIG(wait_status);
  if (event == PTRACE_EVENT_SECCOMP) return steer(thread);
  if (event == PTRACE_EVENT_EXEC) {
    // A thread that starts a program takes the number of its process.
    uint64_t former = 0;
    ptrace(PTRACE_GETEVENTMSG, thread, nullptr, &former);
    if (static_cast<pid_t>(former) != thread) threads_.erase(static_cast<pid_t>(former));
    view_->note_program_of(thread);
  }
  if (signal == kCallEnded && steered) steered.mapped().finish();
  const bool is_suspended = event == PTRACE_EVENT_STOP && signal != SIGTRAP;
  const int passed_on = event == 0 && signal != kCallEnded ? signal : 0;
  ptrace(is_suspended ? PTRACE_LISTEN : PTRACE_CONT, thread, nullptr,
         static_cast<uintptr_t>(passed_on));
  return true;
}

bool WatchedRun::steer(pid_t thread) {
  uint64_t index = 0;
  if (ptrace(PTRACE_GETEVENTMSG, thread, nullptr, &index) != 0) return true;
  StoppedThread& stopped = steered_.try_emplace(thread, thread).first->second;
  if (index >= file_calls().size() || stopped.hides_its_memory()) return false;
  view_->steer(file_calls()[index], stopped);
  const bool is_changed = stopped.apply();
  if (!is_changed) steered_.erase(thread);
  ptrace(is_changed ? PTRACE_SYSCALL : PTRACE_CONT, thread, nullptr, nullptr);
  return true;
}

void WatchedRun::end_all() {
  kill(-first_, SIGKILL);
  for (const pid_t thread : threads_) kill(thread, SIGKILL);
  int status = 0;
  for (pid_t thread = 0; (thread = waitpid(-1, &status, __WALL)) > 0;) {
    if (WIFSTOPPED(status)) {
      kill(thread, SIGKILL);
    } else if (thread == first_) {
      status_ = ExitStatus::of(status);
    }
  }
}

}  // namespace warpsim::sweep
