#include "toolchain/find_clang.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <sstream>
#include <utility>
#include <vector>

#include "support/error.h"
#include "support/files.h"
#include "system/process.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

constexpr int kOldestClang = 14;
/// The manual's figures are this one's, and so a newer one that comes along changes no one's
/// cycles.
constexpr int kPreferredClang = 19;
constexpr const char* kGetClang = "install clang 19 or newer, such as Debian's package clang-19";

struct Clang {
  fs::path path;
  /// The major one, or 0 if it is not known.
  int version = 0;
};

/// The number at the start of the text, or 0.
int leading_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

Clang with_reported_version(const fs::path& path, const fs::path& scratch) {
  const fs::path answer = scratch / "version.txt";
  run_command({{path, "-dumpversion"}, {}, Command::Output::kAloneToFile, answer});
  return {path, leading_number(read_file(answer))};
}

/// In the order of the PATH, after the plain name.
std::vector<Clang> clangs_on_path(const fs::path& scratch) {
  std::vector<Clang> found;
  if (const std::optional<fs::path> plain = find_on_path("clang++"))
    found.push_back(with_reported_version(*plain, scratch));
  constexpr std::string_view kStem = "clang++-";
  const char* path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::error_code unreadable;
    for (const fs::path& file : fs::directory_iterator(folder, unreadable)) {
      const std::string name = file.filename();
      if (name.starts_with(kStem) && access(file.c_str(), X_OK) == 0)
        found.push_back({file, leading_number(name.substr(kStem.size()))});
    }
  }
  return found;
}

}  // namespace

fs::path find_clang(const fs::path& scratch) {
  const char* named = std::getenv("WARPSIM_CLANG");
  const std::vector<Clang> candidates = named != nullptr && *named != '\0'
                                            ? std::vector{with_reported_version(named, scratch)}
                                            : clangs_on_path(scratch);
  if (candidates.empty())
    throw InputError(fmt::format("clang++ is not on the PATH; {}", kGetClang));
  const Clang& best = *std::ranges::max_element(candidates, {}, [](const Clang& clang) {
    return std::pair(clang.version == kPreferredClang, clang.version);
  });
  if (best.version == 0)
    throw InputError(
        fmt::format("{} does not tell its version; {}", best.path.string(), kGetClang));
  if (best.version < kOldestClang) {
    throw UnsupportedError(fmt::format("{} is clang {}, which is too old for warpsim's CUDA; {}",
                                       best.path.string(), best.version, kGetClang));
  }
  return best.path;
}

}  // namespace warpsim
