#include "sweep/results/page.h"

#include <algorithm>

#include "probe/stall.h"
#include "report/template.h"

namespace warpsim::sweep {
namespace {

Json describe_programs(const Study& study, const std::vector<Row>& rows) {
  Json programs = Json::array();
  for (const Workload& program : study.programs) {
    std::vector<std::string> words = program.targets;
    for (const auto* more :
         {&program.arguments, &program.kernel_options, &program.kernel_arguments})
      words.insert(words.end(), more->begin(), more->end());
    programs.push_back({{"name", program.name}, {"words", words}, {"kernels", Json::array()}});
  }
  for (const Row& row : rows) {
    Json& kernels = programs[row.point.program]["kernels"];
    for (const std::string& kernel : row.result.kernels) {
      if (std::find(kernels.begin(), kernels.end(), kernel) == kernels.end())
        kernels.push_back(kernel);
    }
  }
  return programs;
}

Json describe_axes(const Study& study) {
  Json axes = Json::array();
  for (const Axis& axis : study.axes) {
    const std::string meaning = axis.key == kGpuKey ? "The preset or configuration file"
                                : axis.key == kRtlLaneKey
                                    ? "The SP lane, in RTL"
                                    : parameter_named(axis.key).meaning + axis.declared_meaning;
    axes.push_back({{"key", axis.key}, {"meaning", meaning}, {"values", axis.values}});
  }
  return axes;
}

Json describe_point(const Row& row, const std::vector<std::string>& columns) {
  Json totals = Json::array();
  for (const std::string& column : columns) {
    const auto total = row.result.totals.find(column);
    totals.push_back(total != row.result.totals.end() ? total->second : Json());
  }
  return {{"program", row.point.program},
          {"choices", row.point.choices},
          {"status", row.result.status},
          {"folder", row.folder},
          {"totals", std::move(totals)}};
}

}  // namespace

std::string results_page(const Study& study, const std::vector<Row>& rows) {
  const std::vector<std::string> columns = columns_of(rows);
  Json points = Json::array();
  for (const Row& row : rows) points.push_back(describe_point(row, columns));
  Json meanings;
  for (const StallInfo& stall : kStalls) meanings[std::string(stall.name)] = stall.meaning;
  std::vector<std::string> fixed = study.settings;
  if (study.axes.empty() || study.axes[0].key != kGpuKey) fixed.insert(fixed.begin(), study.gpu);
  if (study.relax) fixed.emplace_back("--relax");
  fixed.insert(fixed.end(), study.run_options.begin(), study.run_options.end());
  return report_data::kSweepPage.fill({{"title", study.title},
                                       {"fixed", fixed},
                                       {"programs", describe_programs(study, rows)},
                                       {"axes", describe_axes(study)},
                                       {"columns", columns},
                                       {"stall_meanings", meanings},
                                       {"points", std::move(points)}});
}

}  // namespace warpsim::sweep
