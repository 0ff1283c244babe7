#include "sweep/isolation/held_files.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace warpsim::sweep {
namespace {

namespace fs = std::filesystem;

bool holds_file(pid_t thread, const std::string& path) {
  const fs::path process = fs::path("/proc") / std::to_string(thread);
  std::error_code gone;
  for (fs::directory_iterator entry(process / "fd", gone), end; entry != end;
       entry.increment(gone)) {
    if (fs::read_symlink(*entry, gone) == path) return true;
  }
  std::ifstream mappings(process / "maps");
  for (std::string line; std::getline(mappings, line);) {
    if (line.ends_with(" " + path)) return true;
  }
  return false;
}

}  // namespace

void HeldFiles::note_writing(const std::string& path, pid_t thread) {
  // A program that treats many files so must not start over for each.
  constexpr size_t kMostSingleFiles = 3;
  const auto openers = openers_.find(path);
  if (openers == openers_.end() || wants_early_copy(path)) return;
  openers->second.insert(thread);
  if (std::none_of(openers->second.begin(), openers->second.end(),
                   [&path](pid_t opener) { return holds_file(opener, path); }))
    return;
  early_.insert(early_.size() < kMostSingleFiles ? path : fs::path(path).parent_path().string());
  must_start_over_ = true;
}

bool HeldFiles::wants_early_copy(const std::string& path) const {
  return (early_.contains(path) || early_.contains(fs::path(path).parent_path())) &&
         access(path.c_str(), W_OK) == 0;
}

void HeldFiles::start_over() {
  openers_.clear();
  must_start_over_ = false;
}

}  // namespace warpsim::sweep
