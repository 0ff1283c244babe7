#include "host/host_crashes.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/format.h>
#include <link.h>
#include <array>
#include <csignal>
#include <sstream>

#include "support/error.h"
#include "support/files.h"
#include "system/process.h"

namespace warpsim {
namespace {

std::function<void(uint64_t)> crash_explainer;
struct sigaction earlier_crash_action;

void on_crash(int signal, siginfo_t* information, void* /*context*/) {
  // The access is made again on return, and then meets that.
  sigaction(signal, &earlier_crash_action, nullptr);
  // It was sent, and would not come again.
  if (information->si_code <= 0) return static_cast<void>(raise(signal));
  crash_explainer(reinterpret_cast<uintptr_t>(information->si_addr));
}

}  // namespace

void explain_host_crashes(std::function<void(uint64_t)> explain) {
  crash_explainer = std::move(explain);
  struct sigaction action {};
  action.sa_sigaction = on_crash;
  // Not SA_ONSTACK: the stack that a program sets aside for signals is too small for a report.
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, &earlier_crash_action);
}

std::string find_host_line(const std::filesystem::path& scratch_file, bool after_crash) {
  std::array<void*, 64> frames{};
  backtrace(frames.data(), frames.size());
  Command command{{"addr2line", "--inlines", "--exe", own_executable()},
                  {},
                  Command::Output::kToFile,
                  scratch_file};
  for (void* frame : frames) {
    Dl_info symbol;
    void* object = nullptr;
    if (dladdr1(frame, &symbol, &object, RTLD_DL_LINKMAP) == 0 ||
        *static_cast<link_map*>(object)->l_name != 0)
      continue;
    // A call returns to the instruction after it.
    const uintptr_t address = reinterpret_cast<uintptr_t>(frame) - (after_crash ? 0 : 1);
    command.arguments.push_back(
        fmt::format("{:x}", address - static_cast<link_map*>(object)->l_addr));
  }
  try {
    if (command.arguments.size() == 4 || run_command(command).code != 0) return "";
  } catch (const InputError&) {
    return "";
  }
  std::istringstream lines(read_file(scratch_file));
  for (std::string line; std::getline(lines, line);) {
    line = line.substr(0, line.find(" (discriminator"));
    if (!line.ends_with(":?") && !line.ends_with(":0") &&
        line.find("/include/") == std::string::npos)
      return line;
  }
  return "";
}

}  // namespace warpsim
