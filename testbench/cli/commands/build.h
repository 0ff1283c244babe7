#pragma once

#include "cli/options/run_options.h"

namespace warpsim::cli {

int build(const RunOptions& options, const std::string& output);

}  // namespace warpsim::cli
