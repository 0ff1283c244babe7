#include "sweep/isolation/own_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>

namespace warpsim::sweep {
namespace {

namespace fs = std::filesystem;

int errno_of(int result) { return result < 0 ? errno : 0; }

std::string folder_above(const std::string& path) { return fs::path(path).parent_path(); }

/// "." and "..".
constexpr size_t kNamesOfEmptyFolder = 2;

}  // namespace

std::string OwnFiles::changed_path(const Place& place) const {
  return place.layer == Place::Layer::kDirect ? place.path : layers_.own_path(place.path);
}

int OwnFiles::mirror(const std::string& folder) {
  const std::string own = layers_.own_path(folder);
  if (access(own.c_str(), F_OK) == 0) return 0;
  if (const int error = folder == "/" ? 0 : mirror(folder_above(folder))) return error;
  mirrors_.insert(own);
  return errno_of(mkdir(own.c_str(), ACCESSPERMS));
}

int OwnFiles::check_folder_of(const Place& place) {
  const Place folder = layers_.look_up(folder_above(place.path));
  layers_.note(folder, Aspect::kPresence);
  return errno_of(access(layers_.real_path(folder).c_str(), W_OK | X_OK));
}

int OwnFiles::make_room_for(const Place& place) {
  if (place.layer == Place::Layer::kDirect) return 0;
  const int error = check_folder_of(place);
  return error != 0 ? error : mirror(folder_above(place.path));
}

int OwnFiles::take_over_empty(const Place& place) {
  if (const int error = mirror(folder_above(place.path))) return error;
  const std::string own = layers_.own_path(place.path);
  if (mknod(own.c_str(), S_IFREG, 0) != 0) return errno;
  // Permissions that others' files grant to everyone must now be granted to the owner.
  const mode_t granted = place.status.st_uid == geteuid() ? 0 : S_IRUSR | S_IWUSR;
  return errno_of(chmod(own.c_str(), (place.status.st_mode & ACCESSPERMS) | granted));
}

int OwnFiles::take_over(const Place& place) {
  if (!place.is_shared()) return 0;
  if (place.is_folder()) return take_over_folder(place);
  const bool is_file = S_ISREG(place.status.st_mode);
  layers_.note(place, is_file ? Aspect::kContents : Aspect::kPresence);
  if (const int error = mirror(folder_above(place.path))) return error;
  const std::string own = layers_.own_path(place.path);
  if (S_ISFIFO(place.status.st_mode)) return errno_of(mkfifo(own.c_str(), place.status.st_mode));
  std::error_code error;
  fs::copy(place.path, own, fs::copy_options::copy_symlinks, error);
  if (error) {
    // Half a copy must not pass for the file.
    unlink(own.c_str());
    return error.value();
  }
  const std::array times{place.status.st_atim, place.status.st_mtim};
  utimensat(AT_FDCWD, own.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
  return 0;
}

int OwnFiles::take_over_folder(const Place& folder) {
  if (is_within(layers_.own_path("/"), folder.path)) return EBUSY;
  if (const int error = mirror(folder.path)) return error;
  for (const std::string& name : layers_.names_in(folder)) {
    if (name == "." || name == "..") continue;
    if (const int error = take_over(layers_.look_up(path_in(folder.path, name)))) return error;
  }
  return 0;
}

int OwnFiles::remove(const Place& place, bool as_folder) {
  layers_.note(place, Aspect::kPresence);
  if (!place.exists()) return ENOENT;
  if (const int error = check_folder_of(place)) return error;
  if (place.is_folder() != as_folder) return as_folder ? ENOTDIR : EISDIR;
  if (as_folder && layers_.names_in(place).size() > kNamesOfEmptyFolder) return ENOTEMPTY;
  if (std::remove(layers_.own_path(place.path).c_str()) != 0 && !place.is_shared()) return errno;
  layers_.hide(place.path);
  return 0;
}

int OwnFiles::check_replacing(const Place& from, const Place& to) {
  if (from.is_folder() || to.is_folder()) layers_.note(to, Aspect::kPresence);
  if (!to.exists()) return 0;
  if (from.is_folder() != to.is_folder()) return to.is_folder() ? EISDIR : ENOTDIR;
  return to.is_folder() && layers_.names_in(to).size() > kNamesOfEmptyFolder ? ENOTEMPTY : 0;
}

int OwnFiles::rename(const Place& from, const Place& to, unsigned flags) {
  const bool exchanges = (flags & RENAME_EXCHANGE) != 0;
  layers_.note(from, Aspect::kPresence);
  if (flags != 0) layers_.note(to, Aspect::kPresence);
  if (!from.exists() || (exchanges && !to.exists())) return ENOENT;
  if ((flags & RENAME_NOREPLACE) != 0 && to.exists()) return EEXIST;
  if (from.path == to.path) return 0;
  if (is_within(to.path, from.path)) return EINVAL;
  if (is_within(from.path, to.path)) return exchanges ? EINVAL : ENOTEMPTY;
  int error = check_folder_of(from);
  if (error == 0) error = make_room_for(to);
  if (error == 0) error = exchanges ? take_over(to) : check_replacing(from, to);
  if (error == 0) error = take_over(from);
  if (error != 0) return error;
  if (renameat2(AT_FDCWD, changed_path(from).c_str(), AT_FDCWD, changed_path(to).c_str(),
                flags & RENAME_EXCHANGE) != 0)
    return errno;
  layers_.hide(from.path);
  layers_.hide(to.path);
  return 0;
}

void OwnFiles::prune() const {
  for (auto mirror = mirrors_.rbegin(); mirror != mirrors_.rend(); ++mirror) rmdir(mirror->c_str());
}

}  // namespace warpsim::sweep
