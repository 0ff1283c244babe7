#pragma once

#include <string>
#include <vector>

namespace warpsim {

/// Rows of cells under a heading. A column whose cells all start with a number is set to the right.
class TextTable {
 public:
  explicit TextTable(std::vector<std::string> heading) : rows_{std::move(heading)} {}

  /// Missing cells are empty.
  void add(std::vector<std::string> row);
  [[nodiscard]] bool empty() const { return rows_.size() == 1; }

  /// Aligned for a terminal, each line after `indent`.
  [[nodiscard]] std::string text(const std::string& indent = "") const;
  [[nodiscard]] std::string markdown() const;

 private:
  [[nodiscard]] bool is_numeric(size_t column) const;

  std::vector<std::vector<std::string>> rows_;
};

}  // namespace warpsim
