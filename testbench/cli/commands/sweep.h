#pragma once

#include "cli/options/sweep_options.h"

namespace warpsim::cli {

/// `warpsim sweep`. Returns the exit status.
int run_sweep(const SweepOptions& options, const RunOptions& run);

}  // namespace warpsim::cli
