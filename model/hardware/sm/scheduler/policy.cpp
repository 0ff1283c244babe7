#include "hardware/sm/scheduler/policy.h"

#include <stdexcept>
#include <string_view>

#include "config/part_library.h"
#include "hardware/sm/scheduler/checked_policy.h"
#include "hardware/sm/scheduler/policies/greedy_then_oldest.h"
#include "hardware/sm/scheduler/policies/loose_round_robin.h"
#include "hardware/sm/scheduler/policies/oldest_block.h"
#include "hardware/sm/scheduler/policies/two_level.h"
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

/// Empty for a built-in policy or a part.
PolicyFactory factory_of_plain_policy(const GpuConfig& config) {
  if (config.sm.own_policy) return config.sm.own_policy->make;
  const LoadedPart* library = part_in(config, "sm.scheduler");
  if (library == nullptr || library->kind != kPlainPolicyKind) return nullptr;
  auto* make = reinterpret_cast<SchedulingPolicy* (*)(const PolicySetup&)>(library->exported.make);
  return
      [make](const PolicySetup& setup) { return std::unique_ptr<SchedulingPolicy>(make(setup)); };
}

}  // namespace

bool has_foreign_policy(const SmConfig& config) {
  return config.own_policy || names_library(config.scheduler);
}

void check_policy(const GpuConfig& config) {
  if (!factory_of_plain_policy(config)) return;
  std::string breach;
  make_policy(config, breach);
  if (!breach.empty()) throw InputError(breach);
}

std::unique_ptr<SchedulingPolicy> make_policy(const GpuConfig& config, std::string& breach) {
  if (const PolicyFactory make = factory_of_plain_policy(config))
    return std::make_unique<CheckedPolicy>(make, PolicySetup{config.sm.policy_argument}, breach);
  for (const Registration& policy : kPolicies) {
    if (policy.name == config.sm.scheduler) return policy.make(config.sm);
  }
  throw std::logic_error("kPolicies has no row for " + config.sm.scheduler);
}

}  // namespace warpsim
