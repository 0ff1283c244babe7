#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace warpsim::sweep {

/// The user's jobs for one sweep folder. They are found by name, so that none is missed however
/// the sweep that submitted them ended. A call throws InputError if Slurm's command fails.
class SlurmJobs {
 public:
  explicit SlurmJobs(const std::filesystem::path& sweep_folder);

  /// How many tasks an array may have.
  [[nodiscard]] size_t largest_array() const;
  void submit(std::vector<std::string> options, const std::filesystem::path& script);
  void cancel() const;
  [[nodiscard]] bool any_left() const;
  /// Those of the submitted array, as far as Slurm still knows of them.
  [[nodiscard]] std::set<size_t> cancelled_tasks() const;

 private:
  /// Returns what the command printed.
  [[nodiscard]] std::string ask(const std::vector<std::string>& arguments) const;
  [[nodiscard]] std::vector<std::string> selecting(std::vector<std::string> command) const;

  std::string name_;
  std::string number_;
  /// Empty unless sbatch is sent to another than the default.
  std::string cluster_;
};

}  // namespace warpsim::sweep
