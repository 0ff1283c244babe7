#pragma once

#include <sys/stat.h>

#include <set>
#include <string>
#include <vector>

#include "sweep/point/inputs.h"

namespace warpsim::sweep {

/// Whether an absolute path is that folder or lies in it.
bool is_within(const std::string& path, const std::string& folder);
std::string path_in(const std::string& folder, const std::string& name);

/// Where a path leads for one process.
struct Place {
  enum class Layer : uint8_t {
    /// The files that everyone sees. They are only ever read.
    kShared,
    kOwn,
    /// Devices, /proc and the process's private folders, which it uses as they are.
    kDirect
  };

  /// As the process knows it: absolute, and without links.
  std::string path;
  Layer layer = Layer::kShared;
  /// Its mode is 0 if nothing is there.
  struct stat status {};
  /// Not 0 if the way to it is blocked.
  int error = 0;
  /// Whether the kernel, given the same path, would end up elsewhere.
  bool diverted = false;

  [[nodiscard]] bool exists() const { return status.st_mode != 0; }
  [[nodiscard]] bool is_folder() const { return S_ISDIR(status.st_mode); }
  [[nodiscard]] bool is_shared() const { return layer == Layer::kShared; }
};

/// The files as one run sees them: its own, in a folder that mirrors the root, over the shared
/// ones. This looks things up, and notes what the run learns of the shared files.
class Layers {
 public:
  /// Each path is absolute and without links.
  Layers(std::string own_root, std::vector<std::string> direct_folders, Inputs& inputs);

  /// Walks an absolute path as the kernel would for that thread, whose /proc/self differs.
  Place resolve(const std::string& path, bool follow_last, pid_t thread);
  /// What is at a path that has no links before its last name.
  [[nodiscard]] Place look_up(const std::string& path) const;
  /// With "." and "..", in the order in which the file system gives them.
  std::vector<std::string> names_in(const Place& folder);
  void note(const Place& place, Aspect aspect);
  /// From now on the shared layer has nothing at or below this path.
  void hide(const std::string& path) { hidden_.insert(path); }

  [[nodiscard]] std::string own_path(const std::string& path) const { return own_root_ + path; }
  /// What the kernel calls it.
  [[nodiscard]] std::string real_path(const Place& place) const;
  /// The reverse.
  [[nodiscard]] std::string known_path(const std::string& real_path) const;

 private:
  [[nodiscard]] bool is_direct(const std::string& path) const;
  [[nodiscard]] bool is_hidden(const std::string& path) const;
  /// Empty for a link of /proc that leads to no path, as that of a pipe.
  std::string target_of(const Place& link, pid_t thread);

  std::string own_root_;
  std::vector<std::string> direct_folders_;
  Inputs& inputs_;
  std::set<std::string> hidden_;
};

}  // namespace warpsim::sweep
