#include "sweep/isolation/file_view.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <cstring>

namespace warpsim::sweep {
namespace {

using CallKind = FileCall::Kind;

bool has_flags(uint64_t flags, uint64_t wanted) { return (flags & wanted) == wanted; }

bool opens(const FileCall& call) { return call.kind <= CallKind::kCreat; }

uint64_t flags_of_call(const FileCall& call, const StoppedThread& thread) {
  if (call.kind == CallKind::kCreat) return O_WRONLY | O_CREAT | O_TRUNC;
  if (call.flags == FileCall::kNone) return 0;
  uint64_t flags = thread.argument(call.flags);
  if (call.kind == CallKind::kOpenHow) {
    const std::string how = thread.read(flags, sizeof flags);
    flags = 0;
    std::memcpy(&flags, how.data(), how.size());
  }
  return static_cast<uint32_t>(flags);
}

bool follows_last_link(const FileCall& call, uint64_t flags) {
  if (opens(call)) return !has_flags(flags, O_NOFOLLOW) && !has_flags(flags, O_CREAT | O_EXCL);
  if (call.kind == CallKind::kLink) return has_flags(flags, AT_SYMLINK_FOLLOW);
  return call.follows && !has_flags(flags, AT_SYMLINK_NOFOLLOW);
}

/// What the kernel would say of a file that exists, were it asked.
int refusal_to_open(const std::string& file, uint64_t flags, bool writes) {
  if (has_flags(flags, O_CREAT | O_EXCL)) return EEXIST;
  if (has_flags(flags, O_DIRECTORY)) return ENOTDIR;
  return writes && access(file.c_str(), W_OK) != 0 ? errno : 0;
}

/// For a call that has been carried out in the thread's stead, unless it failed.
int answer_done(StoppedThread& thread, int error) {
  if (error == 0) thread.answer(0);
  return error;
}

}  // namespace

FileView::FileView(std::string own_root, std::vector<std::string> direct_folders, Inputs& inputs,
                   HeldFiles& held)
    : held_(held), layers_(std::move(own_root), std::move(direct_folders), inputs) {}

void FileView::note_program_of(pid_t process) {
  const Place program = layers_.resolve("/proc/self/exe", true, process);
  layers_.note(program, Aspect::kContents);
}

void FileView::steer(const FileCall& call, StoppedThread& thread) {
  if (call.kind == CallKind::kWithheld) return thread.answer(-ENOSYS);
  if (call.kind == CallKind::kWorkingFolder) return tell_working_folder(thread);
  Request request{call, thread, flags_of_call(call, thread)};
  const std::optional<Place> place =
      place_of(request, call.path, follows_last_link(call, request.flags));
  if (!place) return;
  request.place = *place;
  if (const int error = place->error != 0 ? place->error : serve(request)) thread.answer(-error);
}

std::optional<Place> FileView::place_of(Request& request, FileCall::PathArguments arguments,
                                        bool follow) {
  const StoppedThread& thread = request.thread;
  const bool has_descriptor = arguments.descriptor != FileCall::kNone;
  const int descriptor =
      has_descriptor ? static_cast<int>(thread.argument(arguments.descriptor)) : AT_FDCWD;
  std::string path;
  if (arguments.text != FileCall::kNone && thread.argument(arguments.text) != 0) {
    path = thread.read(thread.argument(arguments.text), PATH_MAX);
    const size_t end = path.find('\0');
    if (end == std::string::npos) return std::nullopt;
    path.resize(end);
  }
  if (path.empty()) {
    const CallKind kind = request.call.kind;
    if (!has_descriptor ||
        (kind != CallKind::kChange && kind != CallKind::kList && kind != CallKind::kLink))
      return std::nullopt;
    request.by_descriptor = true;
    return layers_.resolve(
        descriptor == AT_FDCWD ? "/proc/self/cwd" : "/proc/self/fd/" + std::to_string(descriptor),
        true, thread.id());
  }
  if (path.starts_with('/')) return layers_.resolve(path, follow, thread.id());
  const std::string start = thread.path_of(descriptor);
  if (start.empty()) return std::nullopt;
  return layers_.resolve(path_in(start, path), follow, thread.id());
}

int FileView::serve(const Request& request) {
  if (opens(request.call)) return open(request);
  switch (request.call.kind) {
    case CallKind::kExecute:
      return look(request, Aspect::kContents);
    case CallKind::kChange:
    case CallKind::kTruncate:
      return change(request);
    case CallKind::kMake:
      return make(request, request.place, request.call.path.text);
    case CallKind::kUnlink:
    case CallKind::kRemoveFolder:
      return remove(request);
    case CallKind::kRename:
    case CallKind::kLink:
      return rename_or_link(request);
    case CallKind::kList:
      return list(request);
    default:
      return look(request, Aspect::kPresence);
  }
}

int FileView::look(const Request& request, Aspect aspect) {
  layers_.note(request.place, aspect);
  if (request.place.diverted)
    request.thread.replace_path(request.call.path.text, layers_.real_path(request.place));
  return 0;
}

int FileView::open(const Request& request) {
  const Place& place = request.place;
  const uint64_t flags = request.flags;
  if (has_flags(flags, O_PATH)) return look(request, Aspect::kPresence);
  if (place.is_shared() && S_ISREG(place.status.st_mode)) return open_shared_file(request);
  const bool creates = !place.exists() && has_flags(flags, O_CREAT);
  const bool is_unnamed = place.is_shared() && place.is_folder() && has_flags(flags, O_TMPFILE);
  if (place.layer == Place::Layer::kDirect || !(creates || is_unnamed)) {
    const bool reads = !has_flags(flags, O_WRONLY) && !place.is_folder();
    return look(request, reads ? Aspect::kContents : Aspect::kPresence);
  }
  // A file that is written from its start is the same whatever was there before.
  if (!has_flags(flags, O_TRUNC) || has_flags(flags, O_EXCL))
    layers_.note(place, Aspect::kPresence);
  request.thread.replace_path(request.call.path.text, layers_.own_path(place.path));
  return own_.make_room_for(creates ? place : Place{path_in(place.path, "unnamed")});
}

int FileView::open_shared_file(const Request& request) {
  const Place& place = request.place;
  const uint64_t flags = request.flags;
  const bool writes = (flags & (O_WRONLY | O_RDWR | O_TRUNC)) != 0;
  if (const int refusal = refusal_to_open(place.path, flags, writes)) {
    layers_.note(place, Aspect::kPresence);
    return refusal;
  }
  if (!writes && !held_.wants_early_copy(place.path)) {
    held_.note_opening(place.path, request.thread.id());
    return look(request, Aspect::kContents);
  }
  held_.note_writing(place.path, request.thread.id());
  if (!has_flags(flags, O_CREAT)) layers_.note(place, Aspect::kPresence);
  request.thread.replace_path(request.call.path.text, layers_.own_path(place.path));
  return has_flags(flags, O_TRUNC) ? own_.take_over_empty(place) : own_.take_over(place);
}

int FileView::change(const Request& request) {
  const Place& place = request.place;
  const bool truncates = request.call.kind == CallKind::kTruncate;
  if (request.by_descriptor) {
    // The descriptor may be older than the run's own copy.
    const std::string real = request.thread.path_of(static_cast<int>(request.thread.argument(0)));
    const bool is_others = place.layer != Place::Layer::kDirect && real == place.path;
    return is_others ? answer_done(request.thread, 0) : 0;
  }
  if (!place.is_shared() || !place.exists()) return look(request, Aspect::kPresence);
  if (!S_ISREG(place.status.st_mode)) {
    layers_.note(place, Aspect::kPresence);
    return truncates ? look(request, Aspect::kPresence) : answer_done(request.thread, 0);
  }
  if (truncates && access(place.path.c_str(), W_OK) != 0) return errno;
  held_.note_writing(place.path, request.thread.id());
  request.thread.replace_path(request.call.path.text, layers_.own_path(place.path));
  return own_.take_over(place);
}

int FileView::make(const Request& request, const Place& place, int argument) {
  layers_.note(place, Aspect::kPresence);
  if (place.exists()) return EEXIST;
  request.thread.replace_path(
      argument, place.layer == Place::Layer::kDirect ? place.path : layers_.own_path(place.path));
  return own_.make_room_for(place);
}

int FileView::remove(const Request& request) {
  if (request.place.layer == Place::Layer::kDirect) return look(request, Aspect::kPresence);
  const bool as_folder =
      request.call.kind == CallKind::kRemoveFolder || has_flags(request.flags, AT_REMOVEDIR);
  return answer_done(request.thread, own_.remove(request.place, as_folder));
}

int FileView::rename_or_link(Request request) {
  const Place& from = request.place;
  const bool by_descriptor = request.by_descriptor;
  const std::optional<Place> to = place_of(request, request.call.second_path, false);
  if (!to) return ENOENT;
  layers_.note(from, Aspect::kPresence);
  if (to->error != 0) return to->error;
  if (request.call.kind == CallKind::kRename)
    return answer_done(request.thread,
                       own_.rename(from, *to, static_cast<unsigned>(request.flags)));
  if (!from.exists()) return ENOENT;
  if (const int error = make(request, *to, request.call.second_path.text)) return error;
  if (from.is_folder()) return EPERM;
  if (from.layer == Place::Layer::kDirect)
    return by_descriptor ? 0 : look(request, Aspect::kPresence);
  request.thread.replace_path(request.call.path.text, layers_.own_path(from.path));
  return own_.take_over(from);
}

int FileView::list(const Request& request) {
  StoppedThread& thread = request.thread;
  const Place& folder = request.place;
  if (folder.layer == Place::Layer::kDirect || !folder.is_folder()) return 0;
  layers_.note(folder, Aspect::kContents);
  std::optional<uint64_t> position = thread.position_of(static_cast<int>(thread.argument(0)));
  if (!position || request.call.number != SYS_getdents64) return 0;
  const std::string records =
      listings_.read(folder, *position, static_cast<uint32_t>(thread.argument(2)));
  if (!thread.write(thread.argument(1), records)) return EFAULT;
  thread.answer_and_seek(std::ssize(records), *position);
  return 0;
}

void FileView::tell_working_folder(StoppedThread& thread) const {
  const std::string real = thread.path_of(AT_FDCWD);
  const std::string known = layers_.known_path(real);
  if (known == real) return;
  if (known.size() >= thread.argument(1)) return thread.answer(-ERANGE);
  const bool written = thread.write(thread.argument(0), {known.c_str(), known.size() + 1});
  thread.answer(written ? std::ssize(known) + 1 : -EFAULT);
}

}  // namespace warpsim::sweep
