#pragma once

#include "cli/options/run_options.h"
#include "config/occupancy.h"

namespace warpsim::cli {

int print_occupancy(const GpuOptions& options, const BlockDemand& demand, bool as_json);

}  // namespace warpsim::cli
