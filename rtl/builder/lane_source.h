#pragma once

#include <filesystem>
#include <string>

namespace warpsim::rtl {

/// What --rtl-lane names: a lane that was built with warpsim, a library, or a folder of
/// SystemVerilog.
class LaneSource {
 public:
  /// `prefix` holds warpsim's lib/ and share/. Throws InputError if it is none of those.
  LaneSource(const std::string& lane, std::filesystem::path prefix, bool all_nets);

  /// Whether it would be taken for a path, if it were given in the folder `typed_in`.
  static bool is_path(const std::string& lane, const std::filesystem::path& typed_in,
                      const std::filesystem::path& prefix);

  /// Whether library() builds it.
  [[nodiscard]] bool is_folder() const { return is_folder_; }
  /// Throws InputError as build_library does.
  [[nodiscard]] std::filesystem::path library(bool quiet) const;

 private:
  std::filesystem::path prefix_;
  bool all_nets_;
  std::filesystem::path path_;
  std::string name_;
  bool is_folder_ = false;
};

}  // namespace warpsim::rtl
