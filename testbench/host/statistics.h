#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "host/device.h"
#include "system/launch_log.h"

// The statistics file. docs/reference/statistics.md describes it.
namespace warpsim {

inline constexpr int kStatisticsFormat = 1;

nlohmann::ordered_json launch_statistics(const GpuConfig& config, const Program& program,
                                         const LaunchShape& shape, const LaunchResult& result,
                                         uint64_t stream = 0);

/// Gives `write` the text of the file, a piece at a time.
void write_run_statistics(GpuConfig config, Mode mode, const LaunchLog& log,
                          const std::function<void(std::string_view)>& write);

}  // namespace warpsim
