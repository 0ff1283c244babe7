#include "cli/output_files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>

#include "config/error.h"

namespace warpsim::cli {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_writing(const fs::path& path, int reason) {
  throw InputError(fmt::format("cannot write {}: {}", path.string(), std::strerror(reason)));
}

/// A pipe or a device cannot be replaced, only written to.
bool is_special(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

/// Through any symbolic link, which is to stay one.
fs::path final_path(const fs::path& path) {
  std::error_code error;
  fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
  if (error) refuse_writing(path, error.value());
  return resolved;
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  std::string name = fs::absolute(error ? "/tmp" : parent) / "warpsim-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) refuse_writing(name, errno);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void check_writable(const fs::path& path) {
  if (path.empty()) throw InputError("the name of an output file is empty");
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) refuse_writing(path, errno);
  if (is_special(path)) return;
  if (fs::is_directory(path)) refuse_writing(path, EISDIR);
  if (access(final_path(path).parent_path().c_str(), W_OK | X_OK) != 0) refuse_writing(path, errno);
}

void write_whole(const fs::path& path, std::string_view contents) {
  const bool in_place = is_special(path);
  const fs::path target = in_place ? path : final_path(path);
  const fs::path draft =
      in_place ? path : fs::path(fmt::format("{}.{}.tmp", target.string(), getpid()));
  std::ofstream file(draft, std::ios::binary);
  file << contents;
  file.close();
  if (file && (in_place || std::rename(draft.c_str(), target.c_str()) == 0)) return;
  const int reason = errno;
  if (!in_place) std::remove(draft.c_str());
  refuse_writing(path, reason);
}

}  // namespace warpsim::cli
