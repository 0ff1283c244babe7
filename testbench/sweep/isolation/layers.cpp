#include "sweep/isolation/layers.h"

#include <dirent.h>

#include <algorithm>
#include <filesystem>
#include <utility>

namespace warpsim::sweep {
namespace {

/// Takes the first name off a path. Empty if none is left.
std::string take_name(std::string& path) {
  path.erase(0, path.find_first_not_of('/'));
  std::string name = path.substr(0, path.find('/'));
  path.erase(0, name.size());
  return name;
}

bool has_names(const std::string& path) { return path.find_first_not_of('/') != std::string::npos; }

}  // namespace

bool is_within(const std::string& path, const std::string& folder) {
  return path == folder || path.starts_with(path_in(folder, ""));
}

std::string path_in(const std::string& folder, const std::string& name) {
  return (folder == "/" ? "" : folder) + "/" + name;
}

Layers::Layers(std::string own_root, std::vector<std::string> direct_folders, Inputs& inputs)
    : own_root_(std::move(own_root)), direct_folders_(std::move(direct_folders)), inputs_(inputs) {
  direct_folders_.insert(direct_folders_.end(), {"/proc", "/sys"});
}

bool Layers::is_direct(const std::string& path) const {
  // The shared memory of POSIX is ordinary files.
  if (is_within(path, "/dev") && !is_within(path, "/dev/shm")) return true;
  return std::any_of(direct_folders_.begin(), direct_folders_.end(),
                     [&path](const std::string& folder) { return is_within(path, folder); });
}

bool Layers::is_hidden(const std::string& path) const {
  for (size_t end = path.size(); end != 0 && !hidden_.empty(); end = path.rfind('/', end - 1)) {
    if (hidden_.contains(path.substr(0, end))) return true;
  }
  return false;
}

Place Layers::look_up(const std::string& path) const {
  Place place{path, is_direct(path) ? Place::Layer::kDirect : Place::Layer::kShared};
  if (place.is_shared() && is_hidden(path)) {
    place.layer = Place::Layer::kOwn;
  } else if (lstat(path.c_str(), &place.status) != 0 && errno != ENOENT) {
    place.error = errno;
  }
  // A folder in both layers goes by the shared one, so that it stays the same folder.
  struct stat own {};
  if (place.layer != Place::Layer::kDirect && !place.is_folder() &&
      lstat(own_path(path).c_str(), &own) == 0)
    place = {path, Place::Layer::kOwn, own};
  place.diverted = place.layer == Place::Layer::kOwn;
  return place;
}

std::string Layers::target_of(const Place& link, pid_t thread) {
  if (link.path == "/proc/self" || link.path == "/proc/thread-self") return std::to_string(thread);
  note(link, Aspect::kPresence);
  std::error_code error;
  std::string target = std::filesystem::read_symlink(real_path(link), error);
  const bool is_nameless =
      is_within(link.path, "/proc") &&
      (target.ends_with(" (deleted)") || (!target.starts_with('/') && target.ends_with(']')));
  return is_nameless ? "" : target;
}

Place Layers::resolve(const std::string& path, bool follow_last, pid_t thread) {
  constexpr int kMostLinks = 40;
  std::string rest = known_path(path);
  bool diverted = rest != path;
  Place place = look_up("/");
  for (int links = 0; has_names(rest) && place.error == 0;) {
    if (!place.is_folder()) break;
    const std::string name = take_name(rest);
    if (name == ".") continue;
    const Place next =
        look_up(name == ".." ? std::filesystem::path(place.path).parent_path().string()
                             : path_in(place.path, name));
    diverted = diverted || next.diverted;
    const bool follows = S_ISLNK(next.status.st_mode) && (follow_last || !rest.empty());
    const std::string target = follows ? target_of(next, thread) : "";
    if (target.empty()) {
      place = next;
      continue;
    }
    rest.insert(0, known_path(target));
    if (target.starts_with('/')) place = look_up("/");
    if (++links > kMostLinks) place.error = ELOOP;
  }
  if (place.error == 0 && !rest.empty() && !place.is_folder() &&
      (place.exists() || has_names(rest)))
    place.error = place.exists() ? ENOTDIR : ENOENT;
  if (place.error != 0) note(place, Aspect::kPresence);
  place.diverted = diverted;
  return place;
}

std::vector<std::string> Layers::names_in(const Place& folder) {
  note(folder, Aspect::kContents);
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const std::string& layer : {real_path(folder), own_path(folder.path)}) {
    DIR* listing = opendir(layer.c_str());
    if (listing == nullptr) continue;
    while (const dirent* entry = readdir(listing)) {
      const std::string name = entry->d_name;
      if (seen.insert(name).second && look_up(path_in(folder.path, name)).exists())
        names.push_back(name);
    }
    closedir(listing);
  }
  return names;
}

void Layers::note(const Place& place, Aspect aspect) {
  if (place.is_shared()) inputs_.note(place.path, aspect);
  const mode_t mode = place.status.st_mode;
  const bool is_nameless = S_ISLNK(mode) && !place.is_shared();
  const bool is_stream = S_ISFIFO(mode) || S_ISSOCK(mode) || S_ISBLK(mode) || is_nameless;
  if (aspect == Aspect::kContents && is_stream && place.layer != Place::Layer::kOwn)
    inputs_.mark_unknown();
}

std::string Layers::real_path(const Place& place) const {
  return place.layer == Place::Layer::kOwn ? own_path(place.path) : place.path;
}

std::string Layers::known_path(const std::string& real_path) const {
  return real_path.starts_with(own_root_ + "/") ? real_path.substr(own_root_.size()) : real_path;
}

}  // namespace warpsim::sweep
