#include "support/text_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace warpsim {

void TextTable::add(std::vector<std::string> row) {
  row.resize(rows_[0].size());
  rows_.push_back(std::move(row));
}

bool TextTable::is_numeric(size_t column) const {
  return std::all_of(rows_.begin() + 1, rows_.end(), [column](const auto& row) {
    return row[column].empty() || row[column].find_first_of("0123456789+-") == 0;
  });
}

std::string TextTable::text(const std::string& indent) const {
  std::vector<std::string> lines(rows_.size(), indent);
  for (size_t column = 0; column < rows_[0].size(); ++column) {
    size_t width = 0;
    for (const auto& row : rows_) width = std::max(width, row[column].size());
    const bool right = is_numeric(column);
    for (size_t i = 0; i < rows_.size(); ++i) {
      lines[i] += right ? fmt::format("{:>{}}  ", rows_[i][column], width)
                        : fmt::format("{:<{}}  ", rows_[i][column], width);
    }
  }
  std::string all;
  for (const std::string& line : lines)
    all += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  return all;
}

std::string TextTable::markdown() const {
  std::string all;
  for (const auto& row : rows_) {
    const bool first = all.empty();
    all += fmt::format("| {} |\n", fmt::join(row, " | "));
    if (!first) continue;
    for (size_t column = 0; column < row.size(); ++column)
      all += is_numeric(column) ? "|--:" : "|---";
    all += "|\n";
  }
  return all;
}

}  // namespace warpsim
