#pragma once

#include "compiler/ir/body.h"
#include "config/gpu_config.h"

namespace warpsim {

/// Sets `may_diverge` on branches, and replaces those round a short if or if/else with guards.
void predicate_short_branches(Body& body, const GpuConfig& config);

}  // namespace warpsim
