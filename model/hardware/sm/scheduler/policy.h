#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "config/gpu_config.h"
#include "warpsim/policy.h"

namespace warpsim {

struct OwnPolicy {
  PolicyFactory make;
};

/// Whether the policy is code from outside warpsim.
bool has_foreign_policy(const SmConfig& config);

std::vector<std::string_view> built_in_policies();

/// Throws InputError unless the configuration's policy can be made.
void check_policy(const SmConfig& config);

/// For a configuration that check_policy has passed. If a policy from outside warpsim breaks its
/// contract, now or later, it says how in `breach`.
std::unique_ptr<SchedulingPolicy> make_policy(const SmConfig& config, std::string& breach);

}  // namespace warpsim
