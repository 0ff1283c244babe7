#pragma once

#include <string>

#include "config/gpu_config.h"
#include "warpsim/policy.h"

// A scheduling policy in a shared library, which sm.scheduler names by its path.
namespace warpsim {

inline bool names_policy_library(const SmConfig& config) {
  return config.scheduler.ends_with(".so");
}

/// Throws InputError if the file holds no policy. A library is loaded once, and never unloaded.
PolicyFactory load_policy_library(const std::string& path);

}  // namespace warpsim
