#pragma once

#include <memory>
#include <string>

#include "config/gpu_config.h"
#include "warpsim/policy.h"

namespace warpsim {

struct OwnPolicy {
  PolicyFactory make;
};

/// Whether the policy is code from outside warpsim.
bool has_foreign_policy(const SmConfig& config);

/// Throws InputError unless the configuration's policy can be made. A part is tried when the chip
/// is built.
void check_policy(const GpuConfig& config);

/// For a configuration that check_policy has passed, and that names no part. If a policy from
/// outside warpsim breaks its contract, now or later, it says how in `breach`.
std::unique_ptr<SchedulingPolicy> make_policy(const GpuConfig& config, std::string& breach);

}  // namespace warpsim
