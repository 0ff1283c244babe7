#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace warpsim::sweep {

/// The points that an executor is to run. Their jobs are in their folders already.
struct Batch {
  std::filesystem::path sweep_folder;
  /// Relative to it.
  std::vector<std::string> points;
  /// How many may run at a time; 0 leaves that to the executor.
  size_t jobs = 0;
  /// Host threads of each.
  uint32_t threads = 1;
  /// Takes in the result of the point with that index. False if it has none yet, or was lost.
  std::function<bool(size_t)> collect;
  /// Adds to the reason of a point that stays so.
  std::function<void(size_t, const std::string&)> explain_loss;
  /// Tells the user, unless the sweep is quiet.
  std::function<void(const std::string&)> say;
};

struct SlurmOptions {
  std::vector<std::string> sbatch_options;
  /// 0 is as many as the cluster allows.
  size_t max_tasks = 0;
};

// Each returns when nothing of the batch is left running, and throws InputError if it cannot run
// it.
void run_locally(const Batch& batch);
void run_on_slurm(const Batch& batch, const SlurmOptions& options);

}  // namespace warpsim::sweep
