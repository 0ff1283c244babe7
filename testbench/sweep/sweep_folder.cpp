#include "sweep/sweep_folder.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/files.h"

namespace warpsim::sweep {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSweepLock = ".warpsim-sweep.lock";

}  // namespace

SweepFolder::SweepFolder(const fs::path& path) {
  make_folder(path);
  path_ = fs::canonical(path);
  const bool is_ours = has_marker();
  for (const char* name : {kTable, kPage, kPoints, kPrograms, kSlurm}) {
    if (!is_ours && fs::exists(fs::symlink_status(path_ / name))) {
      throw InputError(
          fmt::format("{} is not from a sweep, and will not be written over; choose "
                      "another --out",
                      (path_ / name).string()));
    }
  }
  if (!lock_.emplace(path_ / kSweepLock).try_to_take())
    throw InputError(fmt::format("another sweep is running in {}", path_.string()));
  for (const char* name : {kMarker, kTable, kPage}) {
    remove_drafts_of(path_ / name);
    check_writable(path_ / name);
  }
  // Format 1 lacks only the record of what a point read, and a point without one runs again.
  write_whole(path_ / kMarker, fmt::format("{{\"format\": {}}}\n", kFormat));
}

bool SweepFolder::has_marker() const {
  const fs::path marker = path_ / kMarker;
  if (!fs::exists(marker)) return false;
  const std::string text = read_file(marker);
  // A power cut can leave a new file empty.
  if (text.empty()) return true;
  const auto json = nlohmann::json::parse(text, nullptr, false);
  if (!json.contains("format") || (json["format"] != 1 && json["format"] != kFormat)) {
    throw InputError(
        fmt::format("{}: this warpsim reads sweeps of formats 1 and {}; choose another --out",
                    marker.string(), kFormat));
  }
  return true;
}

}  // namespace warpsim::sweep
