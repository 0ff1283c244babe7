#include "host/processes/supervisor.h"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/messages.h"

namespace warpsim {
namespace {

/// How long processes that outlive the command may be idle, and how long they have to end.
constexpr std::chrono::seconds kLeftoverPatience{3};
constexpr std::chrono::seconds kEndingPatience{1};
/// A process that only polls takes fewer in that patience.
constexpr uint64_t kBusyTicks = 10;

void send_signal(const ProcessFolder& process, int signal) {
  if (const std::optional<ProcessFacts> owner = process.owner()) kill(owner->birth.pid, signal);
}

}  // namespace

Supervisor::Supervisor(RunFolder folder, const RunRoot& root, bool quiet)
    : folder_(std::move(folder)), root_(root), quiet_(quiet) {
  sigemptyset(&held_);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGCHLD}) sigaddset(&held_, signal);
  pthread_sigmask(SIG_BLOCK, &held_, &blocked_before_);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

Supervisor::~Supervisor() {
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  // One that came with the command's end must not cost the run its files.
  constexpr timespec kNoWait{};
  while (sigtimedwait(&held_, nullptr, &kNoWait) > 0) {
  }
  pthread_sigmask(SIG_SETMASK, &blocked_before_, nullptr);
}

ExitStatus Supervisor::run(const Command& command) {
  command_ = start_command(command);
  while (!status_) await_news();
  if (ended_kernel_ && status_->code == kExitSignalled + SIGTERM)
    status_->code = kExitSignalled + SIGINT;
  await_leftovers();
  end_leftovers();
  return *status_;
}

void Supervisor::await_news() {
  constexpr timespec kMoment{0, 100'000'000};
  siginfo_t signal{};
  if (sigtimedwait(&held_, &signal, &kMoment) > 0 && signal.si_signo != SIGCHLD) pass_on(signal);
  int status = 0;
  rusage usage{};
  pid_t child = 0;
  while ((child = wait4(-1, &status, WNOHANG, &usage)) > 0) {
    if (child == command_ && !status_) status_ = ExitStatus::of(status, usage);
  }
  has_children_ = child == 0;
}

void Supervisor::pass_on(const siginfo_t& signal) {
  const int number = signal.si_signo;
  // Under nohup, or in the background of a script, it is not meant to end anything.
  struct sigaction disposition {};
  sigaction(number, nullptr, &disposition);
  const bool ends_run = disposition.sa_handler != SIG_IGN;
  interrupted_ = interrupted_ || ends_run;
  if (status_) {
    if (ends_run && status_->code == 0) status_->code = kExitSignalled + number;
    return;
  }
  // A terminal has told the command too, and Python would take a second as another Ctrl-C.
  const bool from_terminal = number == SIGINT && signal.si_code == SI_KERNEL;
  if (!from_terminal || getpgid(command_) != getpgrp()) kill(command_, number);
  if (number == SIGINT && ends_run) end_stubborn_kernels();
}

/// A program that handles Ctrl-C itself, as Python does, cannot act on it until its kernel ends.
void Supervisor::end_stubborn_kernels() {
  for (const ProcessFolder& process : users()) {
    const ProcessState state = process.state();
    if (!state.runs_kernel) continue;
    const auto [entry, is_new] = interrupted_kernels_.try_emplace(process.path(), state.own.logged);
    if (!is_new && entry->second == state.own.logged) {
      send_signal(process, SIGTERM);
      ended_kernel_ = true;
    }
    entry->second = state.own.logged;
  }
}

/// A daemon never ends, and any other process may yet come to use the GPU.
void Supervisor::await_leftovers() {
  if (!has_leftovers()) return;
  Activity last = activity();
  bool announced = quiet_;
  for (Timer::time_point since = Timer::now(); has_leftovers(); await_news()) {
    if (interrupted_ && (users().empty() || Timer::now() > since + kEndingPatience)) return;
    if (Timer::now() < since + kLeftoverPatience) continue;
    const Activity now = activity();
    if (now.processes == last.processes && now.cycles == last.cycles &&
        now.cpu_ticks < last.cpu_ticks + kBusyTicks)
      return;
    if (!std::exchange(announced, true))
      report("note", "the command has ended; waiting for its processes that still use the GPU");
    last = now;
    since = Timer::now();
  }
}

void Supervisor::end_leftovers() {
  folder_.close();
  for (const ProcessFolder& process : users()) {
    report("warning", fmt::format("{} outlived the command, and was ended while it had the GPU",
                                  process.command()));
  }
  for (const int signal : {SIGTERM, SIGKILL}) {
    for (const ProcessFolder& process : users()) send_signal(process, signal);
    const Timer::time_point limit = Timer::now() + kEndingPatience;
    while (!users().empty() && Timer::now() < limit) await_news();
  }
}

bool Supervisor::has_leftovers() const {
  return (has_children_ && has_living_child(root_.pid, root_.since, {kNever, 0})) ||
         !users().empty();
}

std::vector<ProcessFolder> Supervisor::users() const {
  std::vector<ProcessFolder> processes = ProcessFolder::list(folder_);
  std::erase_if(processes, [](const ProcessFolder& process) { return !process.in_use(); });
  return processes;
}

Supervisor::Activity Supervisor::activity() const {
  Activity all;
  for (const ProcessFolder& process : ProcessFolder::list(folder_)) {
    ++all.processes;
    all.cycles += process.state().own.cycles;
    if (process.in_use()) all.cpu_ticks += process.owner().value_or(ProcessFacts{}).cpu_ticks;
  }
  return all;
}

}  // namespace warpsim
