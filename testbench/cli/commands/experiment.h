#pragma once

#include <optional>
#include <string>
#include <vector>

#include "output/trace_options.h"

namespace warpsim::cli {

/// Lists the experiments if `name` is empty. Without `gpu`, each runs on its own default.
int run_experiment_command(const std::string& name, const std::optional<std::string>& gpu,
                           const std::vector<std::string>& settings, const TraceOptions& trace);

}  // namespace warpsim::cli
