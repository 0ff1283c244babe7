#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>

#include "host/runner.h"
#include "support/error.h"
#include "sweep/executors/executor.h"
#include "sweep/executors/job_script.h"
#include "sweep/executors/slurm_jobs.h"
#include "sweep/executors/slurm_logs.h"
#include "sweep/point/point_runner.h"
#include "sweep/sweep_folder.h"
#include "system/interruption.h"
#include "system/process.h"

namespace warpsim::sweep {
namespace {

namespace fs = std::filesystem;
using Seconds = std::chrono::duration<double>;

/// Pauses that grow, since each question to Slurm loads a controller that a whole site shares.
class Patience {
 public:
  explicit Patience(Seconds longest) : longest_(longest) {}

  /// Ends early on an interrupt.
  void pause() {
    constexpr Seconds kTick{0.05};
    for (Seconds slept{0}; slept < pause_ && Interruption::caught() == 0; slept += kTick)
      std::this_thread::sleep_for(kTick);
    pause_ = std::min(pause_ * 1.25, longest_);
  }

 private:
  Seconds longest_;
  Seconds pause_{0.5};
};

/// One batch as a job array, from its submission to the last result.
class JobArray {
 public:
  JobArray(const Batch& batch, SlurmJobs& jobs)
      : batch_(batch),
        jobs_(jobs),
        folder_(batch.sweep_folder / SweepFolder::kSlurm),
        logs_(folder_),
        waiting_(batch.points.size()) {
    std::iota(waiting_.begin(), waiting_.end(), 0);
  }

  void submit(const SlurmOptions& options) {
    tasks_ = std::min(batch_.points.size(), jobs_.largest_array());
    if (options.max_tasks != 0) tasks_ = std::min(tasks_, options.max_tasks);
    make_folder(folder_);
    remove_drafts_of(folder_ / "job.sh");
    write_whole(folder_ / "job.sh",
                job_array_script({own_executable(), kPointCommand, batch_.sweep_folder},
                                 batch_.points, tasks_));
    std::vector<std::string> words{"--output=" + logs_.pattern(), "--open-mode=append"};
    if (batch_.threads > 1) words.push_back(fmt::format("--cpus-per-task={}", batch_.threads));
    // Of two options, sbatch takes the later.
    words.insert(words.end(), options.sbatch_options.begin(), options.sbatch_options.end());
    const std::string throttle = batch_.jobs != 0 ? fmt::format("%{}", batch_.jobs) : "";
    words.push_back("--chdir=" + folder_.string());
    words.push_back(fmt::format("--array=0-{}{}", tasks_ - 1, throttle));
    jobs_.submit(words, folder_ / "job.sh");
  }

  /// Returns when every point is finished, or the queue is empty.
  void await_jobs() {
    constexpr int kMostFailures = 10;
    Patience patience(Seconds{30});
    for (int failures = 0; Interruption::caught() == 0;) {
      patience.pause();
      if (collect()) return;
      try {
        if (!jobs_.any_left()) return;
        failures = 0;
      } catch (const InputError& error) {
        if (++failures == kMostFailures)
          throw InputError(
              fmt::format("{}; the jobs go on, and their results are kept", error.what()));
      }
    }
  }

  /// NFS remembers for up to a minute that a file was not there.
  void await_late_results() {
    constexpr Seconds kLongestDelay{70};
    if (Interruption::caught() != 0 || collect()) return;
    const std::set<size_t> cancelled = cancelled_tasks();
    const auto may_come = [&](size_t point) {
      const std::string log = logs_.of_task(point % tasks_).text;
      return log.empty() ? !cancelled.contains(point % tasks_)
                         : log.find(finishing_line(batch_.points[point])) != std::string::npos;
    };
    const auto start = std::chrono::steady_clock::now();
    Patience patience(Seconds{2});
    for (bool is_first = true; Interruption::caught() == 0; is_first = false) {
      patience.pause();
      logs_.refresh();
      if (collect() || std::none_of(waiting_.begin(), waiting_.end(), may_come) ||
          std::chrono::steady_clock::now() - start > kLongestDelay)
        return;
      if (is_first) {
        batch_.say(fmt::format("the jobs have ended; waiting up to {} s for their results to show",
                               kLongestDelay.count()));
      }
    }
  }

  void explain_losses() const {
    for (const size_t point : waiting_) {
      auto [name, text] = logs_.of_task(point % tasks_);
      text.erase(text.find_last_not_of('\n') + 1);
      batch_.explain_loss(
          point, name.empty() ? fmt::format("its task left no log in {}/", SweepFolder::kSlurm)
                              : fmt::format("{}/{} ends: {}", SweepFolder::kSlurm, name,
                                            text.substr(text.rfind('\n') + 1)));
    }
  }

 private:
  /// True once no point is left to wait for.
  bool collect() {
    std::erase_if(waiting_, batch_.collect);
    return waiting_.empty();
  }

  /// Not knowing them only makes the wait longer.
  [[nodiscard]] std::set<size_t> cancelled_tasks() const {
    try {
      return jobs_.cancelled_tasks();
    } catch (const InputError&) {
      return {};
    }
  }

  const Batch& batch_;
  SlurmJobs& jobs_;
  fs::path folder_;
  SlurmLogs logs_;
  size_t tasks_ = 0;
  /// The indices of the points that are not finished.
  std::vector<size_t> waiting_;
};

}  // namespace

void run_on_slurm(const Batch& batch, const SlurmOptions& options) {
  SlurmJobs jobs(batch.sweep_folder);
  // Those of a sweep that was killed would run the same points.
  jobs.cancel();
  const Interruption interruption;
  JobArray array(batch, jobs);
  array.submit(options);
  array.await_jobs();
  array.await_late_results();
  if (Interruption::caught() != 0) {
    jobs.cancel();
    throw RunEnded{kExitSignalled + Interruption::caught()};
  }
  array.explain_losses();
}

}  // namespace warpsim::sweep
