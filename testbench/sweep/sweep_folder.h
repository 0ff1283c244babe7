#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "support/output_files.h"

namespace warpsim::sweep {

/// The folder that --out names, held against other sweeps. A sweep writes only under the names
/// below, and only once its marker says that they are its own.
class SweepFolder {
 public:
  static constexpr int kFormat = 2;
  static constexpr const char* kMarker = "warpsim-sweep.json";
  static constexpr const char* kTable = "results.csv";
  static constexpr const char* kPage = "index.html";
  static constexpr const char* kPoints = "points";
  static constexpr const char* kPrograms = "programs";
  static constexpr const char* kSlurm = "slurm";

  /// Throws InputError if the folder is in use, of a later format, or has others' files in the way.
  explicit SweepFolder(const std::filesystem::path& path);

  /// Absolute.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  [[nodiscard]] bool has_marker() const;

  std::filesystem::path path_;
  std::optional<FileLock> lock_;
};

}  // namespace warpsim::sweep
