#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

// Keeps a command's outputs off its inputs and off each other.
namespace warpsim::cli {

/// Throws InputError unless each can be written, and is neither an input nor another of them,
/// however its path is spelt.
void check_outputs(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs);

/// Whatever in a program's arguments may name a file: each, and what follows an = in it.
std::vector<std::string> files_named_by(const std::vector<std::string>& arguments);

/// Notices if a compiler or a program uses a file that is to be written over, though no option
/// names it as an input: a header, say, or its data.
class UseWatch {
 public:
  /// A file that starts in one of these ways is an earlier output, which anyone may look at.
  UseWatch(const std::vector<std::string>& outputs, std::vector<std::string> own_starts);
  ~UseWatch();
  UseWatch(const UseWatch&) = delete;
  UseWatch& operator=(const UseWatch&) = delete;

  /// Throws InputError, which blames `user`, if one has been opened or made since.
  void check(const char* user) const;

 private:
  [[nodiscard]] bool is_foreign(const std::string& path) const;

  std::vector<std::string> own_starts_;
  int notices_ = -1;
  /// By the number of its watch.
  std::map<int, std::string> watched_;
  std::vector<std::string> absent_;
};

}  // namespace warpsim::cli
