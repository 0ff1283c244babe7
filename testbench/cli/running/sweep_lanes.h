#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "cli/options/run_options.h"
#include "sweep/study/study.h"

namespace warpsim::cli {

/// The RTL lanes of a study. They are built before any point runs, and kept with its programs, so
/// that points need neither Verilator nor the user's cache.
class SweepLanes {
 public:
  struct Library {
    std::filesystem::path file;
    std::string digest;
  };

  /// Throws InputError.
  SweepLanes(const sweep::Study& study, const RunOptions& run,
             const std::filesystem::path& programs);

  /// Null for a point without RTL.
  [[nodiscard]] const Library* library_of(const sweep::Point& point) const;

 private:
  const sweep::Study& study_;
  std::string unless_varied_ = "stock";
  /// By what the user called them.
  std::map<std::string, Library> libraries_;
};

}  // namespace warpsim::cli
