#include "rtl/builder/lane_source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "rtl/builder/design.h"
#include "support/error.h"

namespace warpsim::rtl {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLanesFolder = "lib/warpsim/lanes";

std::set<std::string> lanes_built_in(const fs::path& prefix) {
  std::set<std::string> names;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(prefix / kLanesFolder, absent))
    names.insert(entry.path().stem());
  return names;
}

}  // namespace

bool LaneSource::is_path(const std::string& lane, const fs::path& typed_in,
                         const fs::path& prefix) {
  std::error_code absent;
  return !lanes_built_in(prefix).contains(lane) &&
         (lane.ends_with(".so") || fs::is_directory(typed_in / lane, absent));
}

LaneSource::LaneSource(const std::string& lane, std::filesystem::path prefix, bool all_nets)
    : prefix_(std::move(prefix)), all_nets_(all_nets) {
  const std::set<std::string> built = lanes_built_in(prefix_);
  std::error_code absent;
  if (lane == "stock" && all_nets) {
    path_ = prefix_ / kRtlFolder / "sv";
    name_ = lane;
    is_folder_ = true;
  } else if (built.contains(lane)) {
    path_ = prefix_ / kLanesFolder / (lane + ".so");
  } else if (fs::is_directory(lane, absent)) {
    path_ = fs::canonical(lane);
    name_ = path_.filename();
    is_folder_ = true;
  } else if (lane.ends_with(".so")) {
    path_ = fs::absolute(lane);
  } else if (lane == "stock") {
    throw InputError(
        "--rtl needs a warpsim that was built with Verilator: install it (apt-get install "
        "verilator), run `cmake -B build -G Ninja -DWARPSIM_RTL=ON`, and build again");
  } else {
    throw InputError(
        fmt::format("--rtl-lane: no lane is called '{}', and it is no folder or FILE.so; the built "
                    "ones are: {}",
                    lane, built.empty() ? "none" : fmt::to_string(fmt::join(built, ", "))));
  }
}

std::filesystem::path LaneSource::library(bool quiet) const {
  if (!is_folder_) return path_;
  return build_library(
      {.title = "the RTL lane " + name_,
       .name = name_,
       .top = "sp_lane",
       .folder = path_,
       .options_file = "lane.f",
       .first_files = {"cosim/verilated/signals.vlt", "sv/sp_pkg.sv", "sv/sp_math_pkg.sv"},
       .all_nets = all_nets_,
       .wrapper = "cosim/verilated/lane.cpp",
       .wrapper_headers = {"cosim/lane.h"}},
      prefix_ / kRtlFolder, quiet);
}

}  // namespace warpsim::rtl
