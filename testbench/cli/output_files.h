#pragma once

#include <filesystem>
#include <string_view>

namespace warpsim::cli {

/// A new private folder, removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Throws InputError now if write_whole could not write there later. Changes nothing.
void check_writable(const std::filesystem::path& path);

/// Replaces a file with all of `contents`, or throws InputError and leaves it as it was.
void write_whole(const std::filesystem::path& path, std::string_view contents);

}  // namespace warpsim::cli
