#pragma once

#include <filesystem>

#include "sweep/isolation/watched_run.h"
#include "sweep/point/point_folder.h"

namespace warpsim::sweep {

/// How the run of a point went.
struct Attempt {
  WatchedRun::Ending ending = WatchedRun::Ending::kExited;
  ExitStatus status;
  /// Holds warpsim's errors and warnings.
  std::filesystem::path reports;
  bool was_watched = true;
};

PointResult judge(const Attempt& attempt, const PointFolder& folder, const PointJob& job,
                  const std::filesystem::path& sweep_folder);

}  // namespace warpsim::sweep
