#pragma once

#include <string>

#include "config/gpu_config.h"
#include "trace/launch_log.h"

namespace warpsim::cli {

/// A few lines for each kernel, with its launches added together.
std::string summarize(const GpuConfig& config, const LaunchLog& log);

}  // namespace warpsim::cli
