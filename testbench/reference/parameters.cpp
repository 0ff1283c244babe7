#include "config/parameters.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reference/page.h"
#include "support/text_table.h"

namespace warpsim::reference {
namespace {

std::string range_of(const Parameter& parameter) {
  if (const auto* range = std::get_if<NumberRange>(&parameter.domain)) {
    if (range->low == range->high) return fmt::format("only {}", range->low);
    return fmt::format("{} {} to {}", range->powers_of_two ? "powers of two from" : "from",
                       range->low, range->high);
  }
  if (const auto* words = std::get_if<Choices>(&parameter.domain))
    return fmt::format("`{}`", fmt::join(*words, "`, `"));
  return std::holds_alternative<bool>(parameter.get()) ? "`true`, `false`" : "text";
}

/// The rows of one TOML table and, if it has inner tables, of them.
class Section {
 public:
  explicit Section(std::string name) : name_(std::move(name)) {}

  [[nodiscard]] const std::string& name() const { return name_; }

  void add(const Parameter& parameter) {
    const size_t first_dot = parameter.key.find('.');
    const size_t last_dot = parameter.key.rfind('.');
    const std::string inner =
        first_dot == last_dot ? "" : parameter.key.substr(first_dot + 1, last_dot - first_dot - 1);
    if (!inner.empty() && (inner_.empty() || inner_.back() != inner)) inner_.push_back(inner);
    const Cells cells{parameter.key.substr(last_dot + 1), std::string(parameter.unit),
                      range_of(parameter), parameter.meaning};
    auto row = std::find_if(rows_.begin(), rows_.end(),
                            [&cells](const Row& other) { return other.cells == cells; });
    if (row == rows_.end()) row = rows_.insert(row, {cells, {}});
    row->inner.push_back(inner);
  }

  /// A row that most inner tables have alike is given once, first.
  [[nodiscard]] std::string markdown() const {
    TextTable table({"Key", "Unit", "Range", "Meaning"});
    const auto add = [&](const Row& row, const std::string& inner, const std::string& note) {
      const auto& [key, unit, range, meaning] = row.cells;
      table.add({fmt::format("`{}.{}{}{}`", name_, inner, inner.empty() ? "" : ".", key), unit,
                 range, meaning + note});
    };
    for (const Row& row : rows_) {
      if (is_common(row)) add(row, "CLASS", exceptions_to(row));
    }
    for (const Row& row : rows_) {
      if (is_common(row)) continue;
      for (const std::string& inner : row.inner) add(row, inner, "");
    }
    return fmt::format("\n### {}\n\n{}", name_, table.markdown());
  }

 private:
  using Cells = std::array<std::string, 4>;
  struct Row {
    Cells cells;
    std::vector<std::string> inner;
  };

  [[nodiscard]] bool is_common(const Row& row) const {
    return row.inner.size() > std::max<size_t>(inner_.size() / 2, 1);
  }

  [[nodiscard]] std::string exceptions_to(const Row& row) const {
    std::vector<std::string> lacking = inner_;
    for (const std::string& inner : row.inner) std::erase(lacking, inner);
    return lacking.empty() ? "" : fmt::format(" (not for `{}`)", fmt::join(lacking, "`, `"));
  }

  std::string name_;
  std::vector<std::string> inner_;
  std::vector<Row> rows_;
};

}  // namespace

std::string parameter_sections() {
  GpuConfig config;
  std::vector<Section> sections;
  for (const Parameter& parameter : parameters_of(config)) {
    const std::string table = parameter.key.substr(0, parameter.key.find('.'));
    if (sections.empty() || sections.back().name() != table) sections.emplace_back(table);
    sections.back().add(parameter);
  }
  std::string text = "\n## Parameters\n";
  for (const Section& section : sections) text += section.markdown();
  return text;
}

}  // namespace warpsim::reference
