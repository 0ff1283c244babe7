#include "sweep/point/point_verdict.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>

#include "host/run_folder.h"
#include "system/digest.h"

namespace warpsim::sweep {
namespace {

namespace fs = std::filesystem;

/// So that the rows are the same wherever the sweep is.
std::string without_folder(std::string message, const fs::path& sweep_folder) {
  const std::string prefix = sweep_folder / "";
  for (size_t at = 0; (at = message.find(prefix, at)) != std::string::npos;)
    message.erase(at, prefix.size());
  return message;
}

/// The first line of each.
std::vector<std::string> reports_in(const fs::path& log, std::string_view severity) {
  const std::string mark = fmt::format("warpsim: {}: ", severity);
  std::vector<std::string> messages;
  std::ifstream file(log);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(mark)) messages.push_back(line.substr(mark.size()));
  }
  return messages;
}

/// Empty if the run is one to take figures from.
std::string failure_of(const Attempt& attempt, const PointJob& job) {
  for (const auto& [path, digest] : job.program_files) {
    if (file_digest(path) != digest)
      return fmt::format("{}{} changed while the sweep ran", kLost, path);
  }
  if (attempt.ending == WatchedRun::Ending::kTimedOut)
    return fmt::format("{}over {} s", kTimeout, job.timeout_seconds);
  if (attempt.ending == WatchedRun::Ending::kUnwatchable) {
    return fmt::format("{}a sweep does not support a process that is 32-bit or forbids tracing",
                       kFailed);
  }
  // These come from a user, a scheduler or a lack of memory, and say nothing about the point.
  for (const int signal : {SIGHUP, SIGINT, SIGKILL, SIGTERM}) {
    if (attempt.status.code == kExitSignalled + signal)
      return fmt::format("{}ended by signal {}", kLost, signal);
  }
  // A program may ignore a fault or a refused launch and exit with 0, but warpsim has said so.
  if (const auto errors = reports_in(attempt.reports, "error"); !errors.empty())
    return kFailed + errors[0];
  if (attempt.status.code != 0)
    return fmt::format("{}exit status {}", kFailed, attempt.status.code);
  return "";
}

/// What keeps the figures from being those of a whole and untroubled run.
std::vector<std::string> reservations_of(const Attempt& attempt, const Json& statistics) {
  std::vector<std::string> reservations;
  const Json& launches = statistics["launches"];
  if (statistics.contains("cut_short")) {
    reservations.push_back(fmt::format("{}--max-launches ended the program after launch {}",
                                       kPartial, launches.size()));
  }
  const auto untimed = std::count_if(launches.begin(), launches.end(),
                                     [](const Json& launch) { return !launch.contains("cycles"); });
  if (statistics["mode"] == "timed" && untimed != 0) {
    reservations.push_back(fmt::format("{}--fast-forward left {} of {} launches untimed", kPartial,
                                       untimed, launches.size()));
  }
  if (const UntimedCalls calls = untimed_calls_of(statistics); !calls.empty()) {
    reservations.push_back(
        fmt::format("{}the totals leave out {}", kPartial, describe_untimed_calls(calls)));
  }
  if (const auto warnings = reports_in(attempt.reports, "warning"); !warnings.empty()) {
    const std::string more = fmt::format(" (and {} more)", warnings.size() - 1);
    reservations.push_back(kWarned + warnings[0] + (warnings.size() > 1 ? more : ""));
  }
  if (!attempt.was_watched) {
    reservations.push_back(fmt::format(
        "{}ptrace is forbidden here, so the points shared their files and none is reused",
        kWarned));
  }
  return reservations;
}

}  // namespace

PointResult judge(const Attempt& attempt, const PointFolder& folder, const PointJob& job,
                  const fs::path& sweep_folder) {
  if (const std::string failure = failure_of(attempt, job); !failure.empty())
    return {without_folder(failure, sweep_folder)};
  const Json statistics = read_statistics(folder / PointFolder::kStatistics);
  if (statistics["launches"].empty()) {
    const UntimedCalls calls = untimed_calls_of(statistics);
    return {fmt::format("{}no kernel was launched{}", kFailed,
                        calls.empty() ? "" : ", only " + describe_untimed_calls(calls))};
  }
  const std::string reservations =
      fmt::format("{}", fmt::join(reservations_of(attempt, statistics), "; "));
  return {reservations.empty() ? kOk : without_folder(reservations, sweep_folder),
          totals_of(statistics), kernels_of(statistics)};
}

}  // namespace warpsim::sweep
