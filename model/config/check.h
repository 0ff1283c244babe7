#pragma once

#include "config/gpu_config.h"

namespace warpsim {

/// Throws InputError if values that are each in range contradict one another.
void check_consistency(const GpuConfig& config);

}  // namespace warpsim
