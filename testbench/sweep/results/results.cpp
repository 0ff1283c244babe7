#include "sweep/results/results.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace warpsim::sweep {
namespace {

/// Quoted as RFC 4180 has it. A spreadsheet would run even a quoted formula, but not after a '.
std::string text_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string csv_line(const std::vector<std::string>& cells) {
  return fmt::format("{}\n", fmt::join(cells, ","));
}

}  // namespace

std::vector<std::string> columns_of(const std::vector<Row>& rows) {
  std::set<std::string, ColumnOrder> names{"cycles"};
  for (const Row& row : rows) {
    for (const auto& total : row.result.totals) names.insert(total.first);
  }
  return {names.begin(), names.end()};
}

std::string results_csv(const Study& study, const std::vector<Row>& rows) {
  const std::vector<std::string> columns = columns_of(rows);
  std::vector<std::string> cells;
  if (study.names_programs) cells.emplace_back("program");
  for (const Axis& axis : study.axes) cells.push_back(axis.key);
  cells.emplace_back("status");
  cells.insert(cells.end(), columns.begin(), columns.end());
  cells.insert(cells.end(), {"kernels", "folder"});
  std::string csv = csv_line(cells);

  for (const auto& [point, folder, result] : rows) {
    cells.clear();
    if (study.names_programs) cells.push_back(text_cell(study.programs[point.program].name));
    for (size_t i = 0; i < study.axes.size(); ++i)
      cells.push_back(text_cell(study.axes[i].values[point.choices[i]]));
    cells.push_back(text_cell(result.status));
    for (const std::string& column : columns) {
      const auto total = result.totals.find(column);
      cells.push_back(total != result.totals.end() ? number_text(total->second) : "");
    }
    cells.push_back(text_cell(fmt::format("{}", fmt::join(result.kernels, "; "))));
    cells.push_back(folder);
    csv += csv_line(cells);
  }
  return csv;
}

}  // namespace warpsim::sweep
