#include "host/processes/lineage.h"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <thread>

#include "support/signals_blocked.h"
#include "support/text.h"

namespace warpsim {

Moment moment_now() {
  Moment now;
  {
    const SignalsBlocked blocked;
    std::thread([&now] { now.pid = gettid(); }).join();
  }
  // The Pacemaker counts threads, and one is listed for a little longer than it is joined.
  while (tgkill(getpid(), now.pid, 0) == 0) std::this_thread::yield();
  timespec time{};
  clock_gettime(CLOCK_BOOTTIME, &time);
  const int64_t per_second = sysconf(_SC_CLK_TCK);
  now.ticks =
      static_cast<uint64_t>(time.tv_sec * per_second + time.tv_nsec * per_second / 1'000'000'000);
  return now;
}

std::optional<ProcessFacts> facts_of(pid_t process) {
  // The fields as proc(5) numbers them. The name before them may hold any character.
  constexpr size_t kState = 3;
  constexpr size_t kParent = 4;
  constexpr size_t kUserTime = 14;
  constexpr size_t kSystemTime = 15;
  constexpr size_t kStartTime = 22;
  std::string text;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), text, '\0');
  const size_t name_end = text.rfind(") ");
  if (name_end == std::string::npos) return std::nullopt;
  const auto fields = split(std::string_view(text).substr(name_end + 2), ' ');
  if (fields.size() <= kStartTime - kState || fields[0] == "Z" || fields[0] == "X")
    return std::nullopt;
  const auto number = [&fields](size_t field) -> uint64_t {
    return std::stoull(std::string(fields[field - kState]));
  };
  return ProcessFacts{{number(kStartTime), process},
                      static_cast<pid_t>(number(kParent)),
                      number(kUserTime) + number(kSystemTime)};
}

bool has_living_child(pid_t parent, Moment after, Moment before) {
  bool told = false;
  std::error_code gone;
  for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", parent), gone), end;
       !gone && thread != end; thread.increment(gone)) {
    std::ifstream children(thread->path() / "children");
    told = told || children.is_open();
    for (pid_t child = 0; children >> child;) {
      const std::optional<ProcessFacts> facts = facts_of(child);
      if (facts && facts->birth > after && facts->birth < before) return true;
    }
  }
  return !told;
}

Lineage own_lineage(const RunRoot& root) {
  Lineage lineage{moment_now()};
  for (auto facts = facts_of(getpid()); facts && facts->birth > root.since;) {
    lineage.insert(lineage.begin(), facts->birth);
    if (facts->parent == root.pid) break;
    facts = facts_of(facts->parent);
  }
  return lineage;
}

bool has_living_elder(const Lineage& lineage, const RunRoot& root) {
  const std::optional<ProcessFacts> oldest = facts_of(lineage.front().pid);
  if (!oldest || oldest->parent != root.pid) return true;
  pid_t parent = root.pid;
  for (const Moment& step : lineage) {
    if (has_living_child(parent, root.since, step)) return true;
    parent = step.pid;
  }
  return false;
}

}  // namespace warpsim
