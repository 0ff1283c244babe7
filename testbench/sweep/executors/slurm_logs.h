#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace warpsim::sweep {

/// The logs of a job array's tasks, among those of earlier arrays.
class SlurmLogs {
 public:
  struct Log {
    std::string name;
    std::string text;
  };

  /// For before the array is submitted.
  explicit SlurmLogs(std::filesystem::path folder);

  /// For sbatch's --output.
  [[nodiscard]] std::string pattern() const;
  /// Looks again which logs there are.
  void refresh();
  /// Empty if the task has written nothing that can be seen from here.
  [[nodiscard]] Log of_task(size_t task) const;

 private:
  using Sizes = std::map<std::string, uint64_t>;

  [[nodiscard]] Sizes sizes() const;

  std::filesystem::path folder_;
  Sizes earlier_;
  /// Those that have grown since, by the part of the name after the job's number.
  std::map<std::string, std::string> grown_;
};

}  // namespace warpsim::sweep
