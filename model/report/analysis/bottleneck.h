#pragma once

#include <string>
#include <vector>
#include "config/gpu_config.h"
#include "report/analysis/totals.h"

namespace warpsim::report_data {

/// Reads as "title: evidence."
struct Finding {
  std::string title;
  std::string evidence;
};

/// The main bottleneck, and then what else costs enough to mention. docs/reference/report.md has
/// the rules.
std::vector<Finding> find_bottlenecks(const GpuConfig& config, const KernelTotals& totals);

double peak_dram_bytes_per_cycle(const GpuConfig& config);

}  // namespace warpsim::report_data
