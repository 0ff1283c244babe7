#include "validation/silicon/printing.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/text_table.h"
#include "validation/cells.h"
#include "validation/silicon/summary.h"

namespace warpsim::silicon {
namespace {

using Json = nlohmann::ordered_json;
using validation::error_cell;
using validation::number_cell;
using validation::number_or_null;

constexpr int kComparisonFormat = 1;
/// Of one program. The summary counts them all, and the JSON has them all.
constexpr size_t kDifferencesShown = 10;

struct Section {
  std::string title;
  TextTable table;
};

std::string verdict_of(const Score& score) {
  if (score.met()) return "ok";
  return score.gates ? "FAIL" : "missed, not gating";
}

TextTable timings_of(const Suite& suite) {
  TextTable table({"program", "quantity", "model", "silicon", "error"});
  for (const Program& program : suite.programs) {
    for (const auto& [name, value] : program.timings) {
      table.add({program.name, name, number_cell(value.model), number_cell(value.silicon),
                 error_cell(value.error())});
    }
  }
  return table;
}

TextTable launches_of(const Suite& suite) {
  TextTable table({"program", "launch", "kernel", "cycles", "silicon", "error", "instructions",
                   "silicon", "error", "note"});
  for (const Program& program : suite.programs) {
    size_t index = 0;
    for (const auto& [kernel, cycles, instructions] : program.launches) {
      table.add({program.name, std::to_string(index++), kernel, number_cell(cycles.model),
                 number_cell(cycles.silicon), error_cell(cycles.error()),
                 number_cell(instructions.model), number_cell(instructions.silicon),
                 error_cell(instructions.error()), program.counted ? "" : "not counted"});
    }
  }
  return table;
}

TextTable differences_of(const Suite& suite) {
  TextTable table({"program", "item", "model", "silicon"});
  for (const Program& program : suite.programs) {
    size_t differing = 0;
    for (const Fact& fact : program.facts) {
      if (fact.differs() && differing++ < kDifferencesShown)
        table.add({program.name, fact.name, fact.model, fact.silicon});
    }
    if (differing > kDifferencesShown)
      table.add({program.name, fmt::format("and {} more", differing - kDifferencesShown)});
  }
  return table;
}

TextTable failures_of(const Suite& suite) {
  TextTable table({"program", "reason"});
  for (const Program& program : suite.programs) {
    if (!program.failure.empty()) table.add({program.name, program.failure});
  }
  return table;
}

TextTable summary_of(const std::vector<Suite>& suites) {
  TextTable table({"suite", "measure", "value", "target", "verdict"});
  for (const Suite& suite : suites) {
    for (const Score& score : summarize(suite)) {
      const auto& [low, high] = score.target;
      table.add({suite.name, score.meaning, number_cell(score.value) + score.unit,
                 fmt::format("at {} {}{}", low ? "least" : "most", low ? *low : *high, score.unit),
                 verdict_of(score)});
    }
  }
  return table;
}

std::vector<Section> sections_of(const GpuConfig& chip, const std::vector<Suite>& suites) {
  std::vector<Section> sections;
  for (const Suite& suite : suites) {
    sections.push_back({suite.name + ": timings", timings_of(suite)});
    sections.push_back({suite.name + ": launches", launches_of(suite)});
    sections.push_back({suite.name + ": output that differs", differences_of(suite)});
    sections.push_back({suite.name + ": programs that failed", failures_of(suite)});
  }
  std::erase_if(sections, [](const Section& section) { return section.table.empty(); });
  sections.push_back(
      {fmt::format("{} ({}) against silicon", chip.gpu.name, chip.base), summary_of(suites)});
  return sections;
}

Json json_of(const Reading& reading) {
  return {{"model", number_or_null(reading.model)},
          {"silicon", reading.silicon},
          {"error", number_or_null(reading.error())}};
}

Json json_of(const Program& program) {
  Json json{{"name", program.name},
            {"counted", program.counted},
            {"failure", program.failure},
            {"cpu_seconds", program.cpu_seconds},
            {"peak_bytes", program.peak_bytes}};
  json["timings"] = json["launches"] = json["differences"] = Json::array();
  for (const Timing& timing : program.timings)
    json["timings"].push_back({{"name", timing.name}, {"value", json_of(timing.value)}});
  for (const Launch& launch : program.launches) {
    json["launches"].push_back({{"kernel", launch.kernel},
                                {"cycles", json_of(launch.cycles)},
                                {"instructions", json_of(launch.instructions)}});
  }
  for (const Fact& fact : program.facts) {
    if (fact.differs())
      json["differences"].push_back(
          {{"name", fact.name}, {"model", fact.model}, {"silicon", fact.silicon}});
  }
  return json;
}

Json json_of(const Score& score) {
  return {{"meaning", score.meaning},
          {"value", score.value},
          {"unit", score.unit},
          {"low", number_or_null(score.target.low)},
          {"high", number_or_null(score.target.high)},
          {"verdict", verdict_of(score)}};
}

}  // namespace

std::string to_text(const GpuConfig& chip, const std::vector<Suite>& suites) {
  std::string text;
  for (const auto& [title, table] : sections_of(chip, suites))
    text += fmt::format("{}{}\n{}", text.empty() ? "" : "\n", title, table.text("  "));
  return text;
}

std::string to_markdown(const GpuConfig& chip, const std::vector<Suite>& suites) {
  std::string text;
  for (const auto& [title, table] : sections_of(chip, suites))
    text += fmt::format("{}### {}\n\n{}", text.empty() ? "" : "\n", title, table.markdown());
  return text;
}

std::string to_json(const GpuConfig& chip, const std::vector<Suite>& suites) {
  Json json{{"format", kComparisonFormat},
            {"preset", chip.base},
            {"name", chip.gpu.name},
            {"passed", passes(suites)}};
  for (const Suite& suite : suites) {
    Json entry{{"name", suite.name}, {"whole", suite.whole}};
    for (const Score& score : summarize(suite)) entry["summary"][score.key] = json_of(score);
    for (const Program& program : suite.programs) entry["programs"].push_back(json_of(program));
    json["suites"].push_back(std::move(entry));
  }
  return json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace warpsim::silicon
