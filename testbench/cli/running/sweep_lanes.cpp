#include "cli/running/sweep_lanes.h"

#include <fmt/format.h>

#include "cli/options/sweep_options.h"
#include "rtl/builder/lane_source.h"
#include "support/error.h"
#include "support/output_files.h"
#include "system/digest.h"
#include "system/process.h"

namespace warpsim::cli {

SweepLanes::SweepLanes(const sweep::Study& study, const RunOptions& run,
                       const std::filesystem::path& programs)
    : study_(study) {
  // Unlike run.rtl.lane, this starts at the study's folder.
  for (const std::string& option : study.run_options) {
    if (sweep::key_of(option) == kRtlLaneOption)
      unless_varied_ = option.substr(option.find('=') + 1);
  }
  std::vector<std::string> lanes;
  if (run.rtl.enabled) lanes = {unless_varied_};
  for (const sweep::Axis& axis : study.axes) {
    if (axis.key != sweep::kRtlLaneKey) continue;
    if (run.rtl.lane) throw InputError(fmt::format("{} is both set and varied", axis.key));
    lanes = axis.values;
  }
  for (const std::string& lane : lanes) {
    const rtl::LaneSource source(lane, installed_path(""), run.rtl.all_nets);
    std::filesystem::path file = source.library(run.settings.quiet);
    if (source.is_folder()) {
      const std::filesystem::path folder = programs / sweep::plain_name("lane", "lane " + lane);
      make_folder(folder);
      remove_drafts_of(folder / file.filename());
      copy_whole(file, folder / file.filename());
      file = folder / file.filename();
    }
    libraries_[lane] = {file, file_digest(file)};
  }
}

const SweepLanes::Library* SweepLanes::library_of(const sweep::Point& point) const {
  if (libraries_.empty()) return nullptr;
  return &libraries_.at(value_of(study_, point, sweep::kRtlLaneKey).value_or(unless_varied_));
}

}  // namespace warpsim::cli
