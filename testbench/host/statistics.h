#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "host/device.h"

// The statistics file. docs/statistics.md describes it.
namespace warpsim {

inline constexpr int kStatisticsFormat = 1;

nlohmann::ordered_json launch_statistics(const GpuConfig& config, const Program& program,
                                         const LaunchShape& shape, const LaunchResult& result);

nlohmann::ordered_json run_statistics(GpuConfig config, Mode mode,
                                      const std::vector<nlohmann::ordered_json>& launches);

}  // namespace warpsim
