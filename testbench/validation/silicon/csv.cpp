#include "validation/silicon/csv.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "support/error.h"
#include "support/files.h"

namespace warpsim::silicon {

std::vector<Cells> split_csv(std::string_view text) {
  std::vector<Cells> rows;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (line.empty()) continue;
    Cells& cells = rows.emplace_back(1);
    bool quoted = false;
    for (const char c : line) {
      if (c == '"') {
        quoted = !quoted;
      } else if (c == ',' && !quoted) {
        cells.emplace_back();
      } else {
        cells.back() += c;
      }
    }
  }
  return rows;
}

std::optional<double> parse_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

CsvFile::CsvFile(std::string path) : path_(std::move(path)), rows_(split_csv(read_file(path_))) {
  if (rows_.size() < 2) refuse("it has no rows under a heading");
  heading_ = std::move(rows_.front());
  rows_.erase(rows_.begin());
  for (const Cells& row : rows_) {
    if (row.size() != heading_.size())
      refuse(
          fmt::format("the row '{}' does not have {} cells", fmt::join(row, ","), heading_.size()));
  }
}

const std::string& CsvFile::text(const Cells& row, std::string_view column) const {
  const auto found = std::find(heading_.begin(), heading_.end(), column);
  if (found == heading_.end()) refuse(fmt::format("it has no column '{}'", column));
  return row[static_cast<size_t>(found - heading_.begin())];
}

double CsvFile::measurement(const Cells& row, std::string_view column) const {
  const std::string& cell = text(row, column);
  const double value = parse_number(cell).value_or(0);
  if (value <= 0) refuse(fmt::format("'{}' under '{}' is not a number above 0", cell, column));
  return value;
}

void CsvFile::refuse(std::string_view reason) const {
  throw InputError(fmt::format("{}: {}", path_, reason));
}

}  // namespace warpsim::silicon
