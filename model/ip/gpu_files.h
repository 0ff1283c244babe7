#pragma once

#include <optional>
#include <string>
#include <vector>

#include "output/launch_result.h"
#include "output/trace_files.h"
#include "rtl/cosim/settings.h"
#include "support/output_files.h"

namespace warpsim {

/// What a platform asks its GPU to record.
struct Recording {
  TraceOptions traces{};
  TraceSettings settings{};
  std::optional<std::string> statistics_file{};
  rtl::Settings rtl{};

  [[nodiscard]] bool has_files() const { return settings.any() || statistics_file; }
};

/// The files of one GPU in a platform. They are written by finish(), or else when this is destroyed
/// or the process exits, since many platforms neither stop the simulation nor delete their modules.
class GpuFiles {
 public:
  /// Throws InputError if a file cannot be written, or is named twice in the process.
  GpuFiles(const GpuConfig& config, const Recording& recording);
  ~GpuFiles();
  GpuFiles(const GpuFiles&) = delete;
  GpuFiles& operator=(const GpuFiles&) = delete;

  RecordSink& traces() { return *traces_; }
  void note_launch() { any_launch_ = true; }
  void log(const nlohmann::ordered_json& launch);
  /// It reports what goes wrong, and does nothing the second time.
  void finish() noexcept;

 private:
  [[nodiscard]] std::filesystem::path log_file() const { return scratch_->path() / "log.jsonl"; }
  void write();

  GpuConfig config_;
  std::optional<std::string> statistics_file_;
  std::vector<std::filesystem::path> paths_;
  /// Empty once it has finished.
  std::optional<TemporaryFolder> scratch_{std::in_place};
  std::unique_ptr<TraceFiles> traces_;
  bool any_launch_ = false;
  bool log_is_whole_ = true;
};

}  // namespace warpsim
