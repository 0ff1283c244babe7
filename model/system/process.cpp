#include "system/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <sstream>

#include "support/error.h"

namespace warpsim {
namespace {

constexpr std::array kForwardedSignals{SIGINT, SIGTERM, SIGHUP};

volatile std::sig_atomic_t child_process = 0;

void forward_signal(int signal) { kill(child_process, signal); }

bool redirect(int stream, const std::filesystem::path& path, int flags) {
  const int descriptor = open(path.c_str(), flags, DEFFILEMODE);
  return descriptor == stream ||
         (descriptor >= 0 && dup2(descriptor, stream) >= 0 && close(descriptor) == 0);
}

bool connect_streams(const Command& command) {
  constexpr int kAnew = O_WRONLY | O_CREAT | O_TRUNC;
  if (command.detached && !redirect(STDIN_FILENO, "/dev/null", O_RDONLY)) return false;
  if (command.output == Command::Output::kToStandardError) dup2(STDERR_FILENO, STDOUT_FILENO);
  if (command.output < Command::Output::kToFile) return true;
  if (!redirect(STDOUT_FILENO, command.output_file, kAnew)) return false;
  if (command.output == Command::Output::kAloneToFile) return true;
  return command.error_file.empty() ? dup2(STDOUT_FILENO, STDERR_FILENO) >= 0
                                    : redirect(STDERR_FILENO, command.error_file, kAnew);
}

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!command.environment.contains(name) && std::ranges::count(command.unset, name) == 0)
      entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : command.environment)
    entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

/// A command made ready, so that the child has only system calls to make. posix_spawn would do but
/// for the signal that an orphan is sent.
class PreparedExec {
 public:
  explicit PreparedExec(const Command& command) : command_(command) {}

  /// Returns only if it fails.
  void begin(pid_t parent) const {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    // If warpsim is killed outright, the simulation must not run on.
    std::signal(command_.orphan_signal, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, command_.orphan_signal);
    if (getppid() != parent) _exit(1);
    if (command_.detached) setpgid(0, 0);
    if (connect_streams(command_)) execvpe(arguments_[0], arguments_.data(), environment_.data());
  }

 private:
  const Command& command_;
  std::vector<std::string> entries_ = environment_of(command_);
  std::vector<char*> environment_ = pointers_to(entries_);
  std::vector<char*> arguments_ = pointers_to(command_.arguments);
};

double seconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

ExitStatus wait_for(pid_t child) {
  child_process = child;
  std::array<void (*)(int), kForwardedSignals.size()> before{};
  for (size_t i = 0; i < before.size(); ++i)
    before[i] = std::signal(kForwardedSignals[i], forward_signal);
  int status = 0;
  rusage usage{};
  while (wait4(child, &status, 0, &usage) < 0 && errno == EINTR) {
  }
  for (size_t i = 0; i < before.size(); ++i) std::signal(kForwardedSignals[i], before[i]);
  return ExitStatus::of(status, usage);
}

}  // namespace

ExitStatus ExitStatus::of(int wait_status, const rusage& usage) {
  const int signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
  return {signal != 0 ? 128 + signal : WEXITSTATUS(wait_status), signal,
          seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
          static_cast<uint64_t>(usage.ru_maxrss) << 10};
}

void become(const Command& command, pid_t parent) { PreparedExec(command).begin(parent); }

pid_t start_command(const Command& command) {
  const PreparedExec prepared(command);
  const pid_t parent = getpid();
  // The child borrows this process's memory until it is replaced, which saves copying it.
  volatile int failure = 0;
  // NOLINTNEXTLINE(bugprone-unsafe-functions): see PreparedExec for why not posix_spawn.
  const pid_t child = vfork();
  if (child == 0) {
    prepared.begin(parent);
    failure = errno;
    _exit(1);
  }
  if (child < 0) failure = errno;
  if (failure == 0) return child;
  if (child > 0) waitpid(child, nullptr, 0);
  throw InputError(fmt::format("cannot run {}: {}", command.arguments[0], std::strerror(failure)));
}

ExitStatus run_command(const Command& command) { return wait_for(start_command(command)); }

std::optional<std::filesystem::path> find_on_path(const std::string& name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path candidate = std::filesystem::path(folder) / name;
    if (access(candidate.c_str(), X_OK) == 0 && !std::filesystem::is_directory(candidate))
      return candidate;
  }
  return std::nullopt;
}

std::filesystem::path own_executable() {
  // Read once, since a rebuild takes the name from the running file.
  static const std::filesystem::path path = std::filesystem::canonical("/proc/self/exe");
  return path;
}

std::filesystem::path installed_path(const std::filesystem::path& relative) {
  return own_executable().parent_path().parent_path() / relative;
}

}  // namespace warpsim
