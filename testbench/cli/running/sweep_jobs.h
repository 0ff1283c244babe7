#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/options/run_options.h"
#include "cli/running/sweep_lanes.h"
#include "sweep/sweep_program.h"

namespace warpsim::cli {

/// One unless the user says otherwise, since the points keep the cores busy.
uint32_t threads_of_point(const RunOptions& run);

/// Turns the points of a study into the commands of warpsim that they stand for.
class JobMaker {
 public:
  /// Compiles the study's programs and lanes, each once. Throws InputError.
  JobMaker(const sweep::Study& study, const RunOptions& run, const std::filesystem::path& programs);

  /// Throws InputError if the point's configuration is invalid.
  [[nodiscard]] sweep::PointJob job_of(const sweep::Point& point,
                                       const sweep::PointFolder& folder) const;

 private:
  const sweep::Study& study_;
  const RunOptions& run_;
  SweepLanes lanes_;
  std::vector<sweep::SweepProgram> programs_;
  sweep::FileDigests warpsim_files_;
  std::string warpsim_digest_;
};

}  // namespace warpsim::cli
