#pragma once

#include "config/gpu_config.h"

namespace warpsim {

/// Throws InputError if values that are each in range multiply to a chip whose model would exhaust
/// the host's memory. docs/reference/limits.md lists the limits.
void check_chip_size(const GpuConfig& config);

}  // namespace warpsim
