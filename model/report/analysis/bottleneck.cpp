#include "report/analysis/bottleneck.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace warpsim::report_data {

void KernelBottleneck::add(const nlohmann::ordered_json& launch) {
  const auto found = launch.find("bottleneck");
  if (found == launch.end()) return;
  const Cycle cycles = launch.at("cycles");
  Verdict& verdict = verdicts_[found->at("name")];
  ++launches_;
  ++verdict.launches;
  verdict.cycles += cycles;
  if (cycles > verdict.longest_cycles) {
    verdict.longest_cycles = cycles;
    verdict.sentences = found->value("also", std::vector<std::string>{});
    verdict.sentences.insert(verdict.sentences.begin(), found->at("text").get<std::string>());
  }
  const auto running =
      static_cast<double>(cycles - launch.at("launch_overhead_cycles").get<Cycle>());
  running_cycles_ += running;
  for (const auto& line : found->at("lines"))
    cycles_by_line_[line.at("source")] += running * line.at("share").get<double>();
}

std::string KernelBottleneck::name() const {
  const auto most = std::ranges::max_element(verdicts_, {},
                                             [](const auto& entry) { return entry.second.cycles; });
  return most != verdicts_.end() ? most->first : "";
}

std::vector<Finding> KernelBottleneck::findings() const {
  if (verdicts_.empty()) return {};
  const Verdict& verdict = verdicts_.at(name());
  std::vector<Finding> findings;
  for (const std::string& sentence : verdict.sentences) {
    const size_t colon = sentence.find(": ");
    findings.push_back(
        {sentence.substr(0, colon), sentence.substr(colon + 2, sentence.size() - colon - 3)});
  }
  if (verdict.launches > 1) findings[0].evidence += ", in the longest such launch";
  if (verdict.launches != launches_) {
    findings[0].evidence +=
        fmt::format(" (the bottleneck of {} of the {} launches)", verdict.launches, launches_);
  }

  return findings;
}

std::vector<std::pair<std::string, double>> KernelBottleneck::lines() const {
  std::vector<std::pair<std::string, double>> lines;
  lines.reserve(cycles_by_line_.size());
  for (const auto& [source, cycles] : cycles_by_line_)
    lines.emplace_back(source, cycles / running_cycles_);
  std::ranges::stable_sort(lines, std::greater{}, [](const auto& line) { return line.second; });
  return lines;
}

double peak_dram_bytes_per_cycle(const GpuConfig& config) {
  return static_cast<double>(config.dram.peak_bytes_per_microsecond()) / config.gpu.clock_mhz;
}

}  // namespace warpsim::report_data
