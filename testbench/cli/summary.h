#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "config/gpu_config.h"

namespace warpsim::cli {

/// A few lines for each kernel, with its launches added together.
std::string summarize(const GpuConfig& config, const std::vector<nlohmann::ordered_json>& launches);

}  // namespace warpsim::cli
