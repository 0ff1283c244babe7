#include "hardware/sm/scheduler/policy.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string_view>
#include <vector>

#include "hardware/sm/scheduler/checked_policy.h"
#include "hardware/sm/scheduler/policies/greedy_then_oldest.h"
#include "hardware/sm/scheduler/policies/loose_round_robin.h"
#include "hardware/sm/scheduler/policies/oldest_block.h"
#include "hardware/sm/scheduler/policies/two_level.h"
#include "hardware/sm/scheduler/policy_library.h"
#include "support/error.h"

namespace warpsim {
namespace {

struct Registration {
  std::string_view name;
  std::unique_ptr<SchedulingPolicy> (*make)(const SmConfig&);
};

template <class Policy>
std::unique_ptr<SchedulingPolicy> construct(const SmConfig& config) {
  return std::make_unique<Policy>(config);
}

constexpr auto kPolicies = std::to_array<Registration>({
    {"lrr", construct<LooseRoundRobin>},
    {"gto", construct<GreedyThenOldest>},
    {"two_level", construct<TwoLevel>},
    {"oldest_block", construct<OldestBlock>},
});

}  // namespace

bool has_foreign_policy(const SmConfig& config) {
  return config.own_policy || names_policy_library(config);
}

std::vector<std::string_view> built_in_policies() {
  std::vector<std::string_view> names;
  names.reserve(kPolicies.size());
  for (const Registration& policy : kPolicies) names.push_back(policy.name);
  return names;
}

void check_policy(const SmConfig& config) {
  std::string breach;
  make_policy(config, breach);
  if (!breach.empty()) throw InputError(breach);
}

std::unique_ptr<SchedulingPolicy> make_policy(const SmConfig& config, std::string& breach) {
  if (has_foreign_policy(config)) {
    return std::make_unique<CheckedPolicy>(
        config.own_policy ? config.own_policy->make : load_policy_library(config.scheduler),
        PolicySetup{config.policy_argument}, breach);
  }
  for (const Registration& policy : kPolicies) {
    if (policy.name == config.scheduler) return policy.make(config);
  }
  throw InputError(
      fmt::format("sm.scheduler must be one of {}, not \"{}\"; the path of a library ends in .so",
                  fmt::join(built_in_policies(), ", "), config.scheduler));
}

}  // namespace warpsim
