#pragma once

#include "cli/options/option_groups.h"
#include "cli/options/sweep_options.h"

// How the sweep's subcommands are spelt.
namespace warpsim::cli {

void add_sweep(CLI::App& app, SweepOptions& sweep, RunOptions& options, int& status);

/// What a sweep starts for each point, here or on a cluster. It is left out of the help.
void add_sweep_point(CLI::App& app, SweepOptions& sweep, RunOptions& options, int& status);

}  // namespace warpsim::cli
