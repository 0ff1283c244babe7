#include "cli/printing/findings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/analysis/source_lines.h"
#include "support/text.h"

namespace warpsim::cli {
namespace {

std::string describe_side(const nlohmann::ordered_json& side, SourceLines& sources) {
  std::string text = side["action"];
  if (side.contains("source"))
    text += (side.contains("approximate") ? " near " : " at ") + side["source"].get<std::string>();
  if (side.contains("kernel")) {
    text += fmt::format(", kernel {}, block ({}), thread ({})", side["kernel"].get<std::string>(),
                        fmt::join(side["block"].get<std::vector<uint32_t>>(), ", "),
                        fmt::join(side["thread"].get<std::vector<uint32_t>>(), ", "));
  }
  if (side.value("stream", 0) != 0)
    text += fmt::format(", stream {}", side["stream"].get<uint64_t>());
  const std::string line = sources.text_at(side.value("source", ""));
  return line.empty() ? text : text + "\n    " + line;
}

}  // namespace

size_t count_faults(const nlohmann::ordered_json& findings) {
  return static_cast<size_t>(
      std::count_if(findings.begin(), findings.end(),
                    [](const auto& finding) { return !finding["note"].template get<bool>(); }));
}

std::string describe_findings(const nlohmann::ordered_json& findings, bool quiet) {
  SourceLines sources;
  std::string notes;
  std::string faults;
  for (const auto& finding : findings) {
    std::string& text = finding["note"] == true ? notes : faults;
    const uint64_t count = finding["count"];
    const std::string times = finding["sides"].empty() ? ""
                              : count == 1             ? " (once)"
                                                       : fmt::format(" ({} times)", count);
    text += fmt::format("warpsim: {}: {}{}\n", finding["title"].get<std::string>(),
                        finding["message"].get<std::string>(), times);
    for (const auto& side : finding["sides"])
      text += indented_lines(describe_side(side, sources)) + "\n";
    if (finding.contains("history"))
      text += indented_lines(finding["history"].get<std::string>()) + "\n";
  }
  const size_t count = count_faults(findings);
  if (count == 0) return quiet ? "" : notes + "warpsim: --check found nothing wrong\n";
  return fmt::format("{}{}warpsim: --check has {} finding{}\n", quiet ? "" : notes, faults, count,
                     count == 1 ? "" : "s");
}

}  // namespace warpsim::cli
