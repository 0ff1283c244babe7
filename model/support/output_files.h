#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace warpsim {

/// A new private folder, removed with all that it holds.
class TemporaryFolder {
 public:
  /// Names a folder to use in place of TMPDIR, which a program is to find as the user set it.
  static constexpr const char* kVariable = "WARPSIM_TMPDIR";

  TemporaryFolder();
  /// Has the same path each time, and so replaces one that a killed process left. The caller sees
  /// to it that no two have the same name at once.
  explicit TemporaryFolder(const std::string& name);
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// A pipe, a device or a file that others are writing cannot be replaced, only written to.
bool is_written_directly(const std::filesystem::path& path);

/// Through any symbolic link, which is to stay one even if its file does not exist yet.
std::filesystem::path final_path(const std::filesystem::path& path);

/// Throws InputError now if write_whole could not write there later. Changes nothing.
void check_writable(const std::filesystem::path& path);

/// A file that is written beside its place, and takes that place only when it is whole. A pipe or
/// a device is written to directly. Each call throws InputError if it cannot write.
class DraftFile {
 public:
  /// With `seekable`, even a pipe or device gets a draft, which others write by its path.
  explicit DraftFile(std::filesystem::path path, bool seekable = false);
  /// Removes a draft that was not committed.
  ~DraftFile();
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;

  void append(std::string_view contents) const;
  void commit();
  [[nodiscard]] const std::filesystem::path& draft_path() const { return draft_; }
  [[noreturn]] void fail(int reason) const;

 private:
  void open_draft();

  std::filesystem::path path_;
  std::optional<TemporaryFolder> scratch_;
  /// Empty if there is none.
  std::filesystem::path draft_;
  int descriptor_ = -1;
};

/// Replaces a file with all of `contents`, or throws InputError and leaves it as it was.
void write_whole(const std::filesystem::path& path, std::string_view contents);

/// The same with the contents and permissions of another file.
void copy_whole(const std::filesystem::path& from, const std::filesystem::path& to);

/// With its parents. Throws InputError.
void make_folder(const std::filesystem::path& path);

/// Removes the drafts of a file that killed processes have left. None may be writing it now.
void remove_drafts_of(const std::filesystem::path& path);

/// Holds a lock on a file, which it creates, until it or the process ends. Where the file system
/// has no locks it holds none.
class FileLock {
 public:
  /// Throws InputError if the file cannot be written.
  explicit FileLock(const std::filesystem::path& path);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  void take() const;
  /// False if another process has it.
  [[nodiscard]] bool try_to_take() const;

 private:
  int descriptor_;
};

}  // namespace warpsim
