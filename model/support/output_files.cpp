#include "support/output_files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <utility>

#include "support/error.h"
#include "support/files.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_writing(const fs::path& path, int reason) {
  throw InputError(fmt::format("cannot write {}: {}", path.string(), std::strerror(reason)));
}

/// The descriptor, if the path is where standard output or error goes, as /dev/stdout is.
std::optional<int> standard_stream_at(const fs::path& path) {
  struct stat named {};
  if (stat(path.c_str(), &named) != 0) return std::nullopt;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open {};
    if (fstat(descriptor, &open) == 0 && open.st_dev == named.st_dev && open.st_ino == named.st_ino)
      return descriptor;
  }
  return std::nullopt;
}

/// What the names of a file's drafts start with. It leaves room for a number and an ending.
std::string draft_prefix(const fs::path& path) {
  constexpr size_t kLongestName = 200;
  return path.filename().string().substr(0, kLongestName) + ".";
}

fs::path temporary_files() {
  if (const char* chosen = std::getenv(TemporaryFolder::kVariable)) return chosen;
  std::error_code error;
  const fs::path folder = fs::temp_directory_path(error);
  return fs::absolute(error ? "/tmp" : folder);
}

}  // namespace

bool is_written_directly(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || standard_stream_at(path);
}

fs::path final_path(const fs::path& path) {
  constexpr int kMostLinks = 40;
  fs::path resolved = fs::absolute(path);
  for (int links = 0; links < kMostLinks; ++links) {
    std::error_code error;
    resolved = fs::weakly_canonical(resolved, error);
    if (error) refuse_writing(path, error.value());
    const fs::path target = fs::read_symlink(resolved, error);
    if (error) return resolved;
    resolved = resolved.parent_path() / target;
  }
  refuse_writing(path, ELOOP);
}

TemporaryFolder::TemporaryFolder(const std::string& name)
    : path_(temporary_files() / fmt::format("{}-{}", name, geteuid())) {
  struct stat left {};
  std::error_code ignored;
  if (lstat(path_.c_str(), &left) == 0 && left.st_uid == geteuid()) fs::remove_all(path_, ignored);
  if (mkdir(path_.c_str(), S_IRWXU) != 0) refuse_writing(path_, errno);
}

TemporaryFolder::TemporaryFolder() {
  std::string name = temporary_files() / "warpsim-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) refuse_writing(name, errno);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void check_writable(const fs::path& path) {
  if (path.empty()) throw InputError("the name of an output file is empty");
  if (path == "-") throw InputError("'-' is not taken for an output; name /dev/stdout or ./-");
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) refuse_writing(path, errno);
  if (is_written_directly(path)) return;
  if (fs::is_directory(path)) refuse_writing(path, EISDIR);
  if (access(final_path(path).parent_path().c_str(), W_OK | X_OK) != 0) refuse_writing(path, errno);
}

DraftFile::DraftFile(fs::path path, bool seekable) : path_(std::move(path)) {
  if (!is_written_directly(path_)) {
    open_draft();
    return;
  }
  if (seekable) draft_ = scratch_.emplace().path() / "draft";
  const std::optional<int> stream = standard_stream_at(path_);
  descriptor_ = stream ? fcntl(*stream, F_DUPFD_CLOEXEC, 0)
                       : open(path_.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC);
  if (descriptor_ < 0) fail(errno);
}

void DraftFile::open_draft() {
  const fs::path place = final_path(path_);
  // Processes in other containers or on other hosts may have the same number.
  for (int64_t number = getpid(); descriptor_ < 0; ++number) {
    draft_ = place.parent_path() / fmt::format("{}{}.tmp", draft_prefix(place), number);
    descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (descriptor_ < 0 && errno != EEXIST) fail(errno);
  }
  // A private file stays private.
  if (struct stat earlier{}; stat(place.c_str(), &earlier) == 0)
    fchmod(descriptor_, (earlier.st_mode & ACCESSPERMS) | S_IRUSR | S_IWUSR);
}

DraftFile::~DraftFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!draft_.empty()) std::remove(draft_.c_str());
}

void DraftFile::append(std::string_view contents) const {
  while (!contents.empty()) {
    const ssize_t written = write(descriptor_, contents.data(), contents.size());
    if (written < 0 && errno != EINTR) fail(errno);
    contents.remove_prefix(static_cast<size_t>(std::max<ssize_t>(written, 0)));
  }
}

void DraftFile::commit() {
  if (scratch_) append(read_file(draft_));
  if (close(std::exchange(descriptor_, -1)) != 0) fail(errno);
  if (scratch_ || draft_.empty()) return;
  if (std::rename(draft_.c_str(), final_path(path_).c_str()) != 0) fail(errno);
  // The name is free again, and may be another's by the time that this is destroyed.
  draft_.clear();
}

void DraftFile::fail(int reason) const { refuse_writing(path_, reason); }

void write_whole(const fs::path& path, std::string_view contents) {
  DraftFile file(path);
  file.append(contents);
  file.commit();
}

void copy_whole(const fs::path& from, const fs::path& to) {
  DraftFile file(to);
  file.append(read_file(from));
  if (!file.draft_path().empty())
    fs::permissions(file.draft_path(), fs::status(from).permissions());
  file.commit();
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) refuse_writing(path, error.value());
}

void remove_drafts_of(const fs::path& path) {
  const std::string prefix = draft_prefix(path);
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(path.parent_path(), ignored)) {
    const std::string name = entry.path().filename();
    const size_t after_pid = name.find_first_not_of("0123456789", prefix.size());
    if (name.starts_with(prefix) && after_pid != prefix.size() && name.ends_with(".tmp") &&
        after_pid == name.rfind('.'))
      fs::remove(entry.path(), ignored);
  }
}

FileLock::FileLock(const fs::path& path)
    : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE)) {
  if (descriptor_ < 0) refuse_writing(path, errno);
}

FileLock::~FileLock() { close(descriptor_); }

void FileLock::take() const { flock(descriptor_, LOCK_EX); }

bool FileLock::try_to_take() const {
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

}  // namespace warpsim
