#pragma once

#include <vector>

#include "config/gpu_config.h"
#include "validation/silicon/suite.h"

namespace warpsim::silicon {

/// Builds each program as it was built for silicon, runs it on `chip`, and takes its readings.
/// Throws InputError without nvcc, and RunEnded if the user interrupts a program.
void run_suites(const GpuConfig& chip, std::vector<Suite>& suites);

}  // namespace warpsim::silicon
