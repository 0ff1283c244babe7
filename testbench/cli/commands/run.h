#pragma once

#include "cli/options/run_options.h"

namespace warpsim::cli {

/// Like every command, it returns the exit status.
int run(RunOptions options);

}  // namespace warpsim::cli
