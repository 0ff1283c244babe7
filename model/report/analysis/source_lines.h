#pragma once

#include <map>
#include <string>
#include <vector>

namespace warpsim {

/// One of Program::origins, taken apart.
struct SourcePlace {
  explicit SourcePlace(const std::string& origin);

  std::string file;
  /// From 1; 0 where the compiler gave none.
  size_t line = 0;
};

/// The text of source files, where they can still be read.
class SourceLines {
 public:
  /// Empty if it cannot be read.
  const std::vector<std::string>& of(const std::string& file);
  /// The line behind "file:line", without the space around it.
  std::string text_at(const std::string& origin);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace warpsim
