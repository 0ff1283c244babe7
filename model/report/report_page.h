#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/gpu_config.h"
#include "report/analysis/code.h"
#include "report/analysis/overlap.h"
#include "report/analysis/totals.h"
#include "trace/launch_log.h"
#include "trace/settings.h"

namespace warpsim {

/// Makes the HTML report of a run.
class ReportPage {
 public:
  /// Takes a record of the run's report collector.
  void add(std::string_view record);
  [[nodiscard]] std::string html(const GpuConfig& config, const LaunchLog& log) const;

 private:
  using Json = nlohmann::ordered_json;

  void add_launch(Json launch);
  void shed_detail();
  /// The kernels of the launches that the collector watched, the longest first. `all` gets
  /// each of those launches.
  [[nodiscard]] std::vector<report_data::KernelTotals> sum_by_kernel(
      const LaunchLog& log, report_data::BusyTime& all) const;

  /// By symbol.
  std::map<std::string, report_data::AnnotatedCode> code_;
  std::map<std::string, Json> pictures_;
  std::map<std::string, std::pair<Cycle, Cycle>> merits_;
  /// What --wave-launch chose, once a launch has been watched.
  std::optional<NumberList> chosen_;
  report_data::Overlap overlap_;
};

}  // namespace warpsim
