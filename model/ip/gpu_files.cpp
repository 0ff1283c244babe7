#include "ip/gpu_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "output/statistics.h"
#include "support/error.h"
#include "support/messages.h"

namespace warpsim {
namespace {

struct Unfinished {
  ~Unfinished() {
    while (!files.empty()) (*files.begin())->finish();
  }
  std::set<GpuFiles*> files;
};

std::set<GpuFiles*>& unfinished_files() {
  static Unfinished unfinished;
  return unfinished.files;
}

}  // namespace

GpuFiles::GpuFiles(const GpuConfig& config, const Recording& recording)
    : config_(config), statistics_file_(recording.statistics_file) {
  std::vector<std::string> names = recording.traces.files();
  if (statistics_file_) names.push_back(*statistics_file_);
  for (const std::string& name : names) {
    check_writable(name);
    if (is_written_directly(name)) continue;
    const std::filesystem::path path =
        std::filesystem::weakly_canonical(std::filesystem::absolute(name));
    const auto writes = [&path](const GpuFiles* files) {
      return std::ranges::count(files->paths_, path) != 0;
    };
    if (writes(this) || std::ranges::any_of(unfinished_files(), writes))
      throw InputError(
          fmt::format("{} is named as two outputs; give each a file of its own", name));
    paths_.push_back(path);
  }
  traces_ = std::make_unique<TraceFiles>(recording.traces, recording.settings, config);
  unfinished_files().insert(this);
}

GpuFiles::~GpuFiles() { finish(); }

void GpuFiles::log(const nlohmann::ordered_json& launch) {
  if (!scratch_) return;
  std::ofstream stream(log_file(), std::ios::app);
  if (!(stream << one_line(launch) << std::flush)) log_is_whole_ = false;
}

void GpuFiles::finish() noexcept {
  if (!scratch_) return;
  unfinished_files().erase(this);
  try {
    write();
  } catch (const std::exception& error) {
    report("error", error.what());
  }
  traces_->abandon();
  scratch_.reset();
}

void GpuFiles::write() {
  if (!log_is_whole_)
    throw InputError(
        fmt::format("cannot write {}, so the GPU's files were not written", log_file().string()));
  const LaunchLog log(log_file());
  // What an earlier run wrote is worth more than the empty files of one that failed to start.
  if (!any_launch_) return;
  traces_->finish(log, true);
  if (statistics_file_) write_statistics_file(*statistics_file_, config_, Mode::kTimed, log);
}

}  // namespace warpsim
