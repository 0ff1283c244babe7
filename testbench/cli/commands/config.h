#pragma once

#include "cli/options/run_options.h"

namespace warpsim::cli {

int print_config(const GpuOptions& options);

}  // namespace warpsim::cli
