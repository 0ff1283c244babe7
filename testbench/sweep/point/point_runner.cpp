#include "sweep/point/point_runner.h"

#include <fmt/format.h>

#include "host/runner.h"
#include "support/output_files.h"
#include "sweep/isolation/watched_run.h"
#include "sweep/point/point_folder.h"
#include "sweep/point/point_verdict.h"
#include "sweep/sweep_folder.h"

namespace warpsim::sweep {
namespace {

namespace fs = std::filesystem;

Command command_of(const PointFolder& folder, const PointJob& job, const fs::path& scratch) {
  const char* leak_options = std::getenv("LSAN_OPTIONS");
  return {
      .arguments = job.command,
      .environment = {{TemporaryFolder::kVariable, scratch},
                      {kReportsVariable, scratch / "reports.txt"},
                      {"PWD", job.working_folder},
                      // The search for leaks ends a process that is being traced.
                      {"LSAN_OPTIONS", fmt::format("{}:detect_leaks=0",
                                                   leak_options != nullptr ? leak_options : "")}},
      .output = Command::Output::kToFile,
      .output_file = folder / PointFolder::kOutput,
      .error_file = folder / PointFolder::kErrors,
      .detached = true};
}

void prepare_folder(const PointFolder& folder, const PointJob& job) {
  folder.clear(job);
  write_whole(folder / PointFolder::kConfig, job.config);
}

Attempt attempt(const Command& command, const PointJob& job, FileView* view) {
  WatchedRun run(command, view);
  const WatchedRun::Ending ending = run.await(job.timeout_seconds);
  return {ending, run.status(), command.environment.at(kReportsVariable), view != nullptr};
}

Attempt attempt_apart(const PointFolder& folder, const PointJob& job, const fs::path& scratch,
                      Inputs& inputs) {
  const fs::path home = fs::canonical(folder / ".");
  for (const auto& file : job.program_files) inputs.pass_over(fs::weakly_canonical(file.first));
  for (const fs::path& own : {home, scratch}) inputs.pass_over(own);
  for (HeldFiles held;; held.start_over()) {
    prepare_folder(folder, job);
    FileView view(home / PointFolder::kWrittenElsewhere, {home, scratch}, inputs, held);
    Attempt outcome = attempt(command_of(folder, job, scratch), job, &view);
    if (outcome.ending != WatchedRun::Ending::kMustStartOver) return outcome;
    fs::remove(outcome.reports);
  }
}

/// Points that cannot be kept apart take turns.
Attempt attempt_in_turn(const PointFolder& folder, const PointJob& job, const fs::path& scratch,
                        const fs::path& sweep_folder) {
  const FileLock turn(sweep_folder / SweepFolder::kPoints / PointFolder::kLock);
  turn.take();
  prepare_folder(folder, job);
  return attempt(command_of(folder, job, scratch), job, nullptr);
}

/// Nothing if it was called off.
std::optional<PointResult> run_point(const fs::path& sweep_folder, const PointFolder& folder) {
  // A job of an earlier sweep may still be at this point.
  const FileLock lock(folder / PointFolder::kLock);
  lock.take();
  const PointJob job = folder.read_job();
  fs::current_path(job.working_folder);
  PresentFiles files;
  if (const auto done = folder.read_result(job); done && done->still_holds(files))
    return done->result;

  // A run that is killed cannot remove its own temporary files.
  const TemporaryFolder temporary;
  const fs::path scratch = fs::canonical(temporary.path());
  RecordedResult recorded;
  const Attempt outcome = can_watch_files() ? attempt_apart(folder, job, scratch, recorded.inputs)
                                            : attempt_in_turn(folder, job, scratch, sweep_folder);
  if (!outcome.was_watched) recorded.inputs.mark_unknown();
  folder.sort_written_files(fs::current_path());
  if (outcome.ending == WatchedRun::Ending::kCalledOff) return std::nullopt;
  recorded.result = judge(outcome, folder, job, sweep_folder);
  folder.write_result(job, recorded);
  return recorded.result;
}

void announce(const std::string& line) {
  std::fputs(line.c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace

std::string finishing_line(const std::string& point) { return fmt::format("finished {}\n", point); }

int run_points(const fs::path& sweep_folder, const std::vector<std::string>& points) {
  const fs::path root = fs::absolute(sweep_folder);
  for (const std::string& point : points) {
    announce(fmt::format("started {}\n", point));
    const std::optional<PointResult> result = run_point(root, PointFolder(root / point));
    if (!result) return kExitSignalled + SIGTERM;
    if (!result->is(kLost)) announce(finishing_line(point));
  }
  return 0;
}

}  // namespace warpsim::sweep
