#include "validation/printing.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>

#include "support/text_table.h"
#include "validation/cells.h"

namespace warpsim::validation {
namespace {

constexpr int kValidationFormat = 1;

std::string_view verdict_name(Verdict verdict) {
  constexpr std::array<std::string_view, 4> kNames{"ok", "FAIL", "not gating", "not run"};
  return kNames.at(static_cast<size_t>(verdict));
}

std::string published_cell(const Figure& figure) {
  if (figure.value) return fmt::format("{}", *figure.value);
  const Band& band = *figure.accepted;
  if (!band.low) return fmt::format("{} or less", *band.high);
  if (!band.high) return fmt::format("{} or more", *band.low);
  return fmt::format("{} to {}", *band.low, *band.high);
}

TextTable table_of(const Validation& validation) {
  TextTable table(
      {"quantity", "model", "published", "unit", "error", "source", "standing", "verdict"});
  for (const Comparison& row : validation.rows) {
    const Figure& figure = row.figure;
    std::string verdict(verdict_name(row.verdict()));
    if (!row.note.empty()) verdict += fmt::format(" ({})", row.note);
    table.add({figure.quantity, number_cell(row.model), published_cell(figure), figure.unit,
               error_cell(row.error()), figure.source, std::string(name_of(figure.standing)),
               verdict});
  }
  return table;
}

std::vector<Source> cited_sources(const std::vector<Validation>& validations) {
  std::set<std::string_view> keys;
  for (const Validation& validation : validations) {
    for (const Comparison& row : validation.rows) keys.insert(row.figure.source);
  }
  std::vector<Source> cited;
  std::copy_if(sources().begin(), sources().end(), std::back_inserter(cited),
               [&keys](const Source& source) { return keys.contains(source.key); });
  return cited;
}

TextTable legend_of(const std::vector<Validation>& validations) {
  TextTable table({"key", "source"});
  for (const Source& source : cited_sources(validations))
    table.add({std::string(source.key), std::string(source.title)});
  return table;
}

std::string summary_of(const std::vector<Validation>& validations) {
  const Tally sum = tally(validations);
  std::string line = fmt::format("Gating rows within tolerance: {} of {}. Rows not gating: {}.",
                                 sum.gating - sum.failed, sum.gating, sum.rows - sum.gating);
  if (sum.not_run != 0) line += fmt::format(" Rows not run: {}.", sum.not_run);
  return line + "\n";
}

nlohmann::ordered_json json_of(const Comparison& row) {
  const Figure& figure = row.figure;
  const Band band = figure.accepted.value_or(Band{});
  return {{"quantity", figure.quantity},
          {"scope", figure.scope},
          {"model", number_or_null(row.model)},
          {"published", number_or_null(figure.value)},
          {"unit", figure.unit},
          {"error", number_or_null(row.error())},
          {"low", number_or_null(band.low)},
          {"high", number_or_null(band.high)},
          {"how_published", figure.how_measured},
          {"source", figure.source},
          {"standing", name_of(figure.standing)},
          {"verdict", verdict_name(row.verdict())},
          {"note", row.note}};
}

}  // namespace

std::string to_text(const std::vector<Validation>& validations) {
  std::string text;
  for (const Validation& validation : validations) {
    text += fmt::format("{} ({})\n{}\n", validation.name, validation.preset,
                        table_of(validation).text("  "));
  }
  return fmt::format("{}Sources\n{}\n{}", text, legend_of(validations).text("  "),
                     summary_of(validations));
}

std::string to_markdown(const std::vector<Validation>& validations) {
  std::string text;
  for (const Validation& validation : validations) {
    text += fmt::format("### {} (`{}`)\n\n{}\n", validation.name, validation.preset,
                        table_of(validation).markdown());
  }
  return fmt::format("{}### Sources\n\n{}\n{}", text, legend_of(validations).markdown(),
                     summary_of(validations));
}

std::string to_json(const std::vector<Validation>& validations) {
  const Tally sum = tally(validations);
  nlohmann::ordered_json json{
      {"format", kValidationFormat}, {"gating", sum.gating}, {"failed", sum.failed}};
  for (const Validation& validation : validations) {
    nlohmann::ordered_json chip{{"preset", validation.preset}, {"name", validation.name}};
    for (const Comparison& row : validation.rows) chip["rows"].push_back(json_of(row));
    json["gpus"].push_back(std::move(chip));
  }
  for (const Source& source : cited_sources(validations))
    json["sources"][std::string(source.key)] = source.title;
  return json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace warpsim::validation
