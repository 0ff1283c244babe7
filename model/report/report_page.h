#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/gpu_config.h"
#include "report/analysis/code.h"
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

  void shed_detail();
  /// The kernels of the launches that the collector watched, the longest first.
  [[nodiscard]] std::vector<report_data::KernelTotals> sum_by_kernel(const LaunchLog& log) const;

  /// By symbol.
  std::map<std::string, report_data::AnnotatedCode> code_;
  std::map<std::string, Json> pictures_;
  /// What --wave-launch chose, once a launch has been watched.
  std::optional<NumberList> chosen_;
};

}  // namespace warpsim
