#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sweep/point/point_folder.h"
#include "sweep/study/study.h"

namespace warpsim::sweep {

/// The file that a command of this name starts. Throws InputError if there is none.
std::filesystem::path file_of_command(const std::string& name);

/// One program of a sweep, ready to run at any point.
class SweepProgram {
 public:
  /// Compiles it, if it is source, to a folder of its own under `programs`. Throws InputError.
  SweepProgram(Workload workload, const std::filesystem::path& programs);

  /// Of warpsim, which runs it.
  [[nodiscard]] const char* subcommand() const {
    return workload_.kind() == TargetKind::kCommand ? "exec" : "run";
  }
  /// Adds what that needs of the program. Buffers that a kernel saves go to `folder`.
  void add_to(PointJob& job, const PointFolder& folder) const;
  /// Changes if the program or its arguments do.
  [[nodiscard]] const std::string& digest() const { return digest_; }

 private:
  /// Each of these returns digests of the code.
  std::vector<std::string> build(const std::filesystem::path& programs);
  std::vector<std::string> take_as_it_is();
  [[nodiscard]] std::vector<std::string> find_command() const;

  Workload workload_;
  /// The executable or the PTX files.
  std::vector<std::string> targets_;
  FileDigests files_;
  std::string digest_;
};

}  // namespace warpsim::sweep
