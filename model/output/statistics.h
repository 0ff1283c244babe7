#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "driver/launch_limits.h"
#include "output/launch_result.h"
#include "trace/launch_log.h"

// The statistics file. docs/reference/statistics.md describes it.
namespace warpsim {

inline constexpr int kStatisticsFormat = 1;

nlohmann::ordered_json launch_statistics(const GpuConfig& config, const Program& program,
                                         const LaunchShape& shape, const LaunchResult& result,
                                         uint64_t stream = 0);

/// Gives `write` the text of the file, a piece at a time.
void write_run_statistics(GpuConfig config, Mode mode, const LaunchLog& log,
                          const std::function<void(std::string_view)>& write);
/// Throws InputError, and leaves the file as it was, if it cannot write it whole.
void write_statistics_file(const std::string& path, const GpuConfig& config, Mode mode,
                           const LaunchLog& log);

}  // namespace warpsim
