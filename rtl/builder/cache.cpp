#include "rtl/builder/cache.h"

#include <fmt/format.h>

#include <cstdlib>
#include <optional>

#include "support/error.h"
#include "support/output_files.h"

namespace warpsim::rtl {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> folder_named_by(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr || *value == '\0') return {};
  return fs::absolute(value);
}

fs::path cache_folder() {
  if (const auto chosen = folder_named_by("WARPSIM_CACHE")) return *chosen;
  if (const auto caches = folder_named_by("XDG_CACHE_HOME")) return *caches / "warpsim";
  if (const auto home = folder_named_by("HOME")) return *home / ".cache/warpsim";
  throw InputError("HOME is not set, so name a folder for what is built in WARPSIM_CACHE");
}

bool is_cached(const fs::path& file) {
  // A power cut can leave a new file empty.
  std::error_code absent;
  return fs::file_size(file, absent) != 0 && !absent;
}

}  // namespace

fs::path cached_file(const std::string& key, const std::string& name,
                     const std::function<void(const fs::path&)>& make) {
  const fs::path folder = cache_folder() / "rtl" / key;
  fs::path file = folder / name;
  if (is_cached(file)) return file;
  std::optional<FileLock> lock;
  try {
    make_folder(folder);
    lock.emplace(folder / ".lock").take();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}; WARPSIM_CACHE can name another cache", error.what()));
  }
  if (is_cached(file)) return file;
  const TemporaryFolder scratch;
  make(scratch.path() / name);
  copy_whole(scratch.path() / name, file);
  return file;
}

}  // namespace warpsim::rtl
