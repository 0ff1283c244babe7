#include "sm/policy.h"

#include <fmt/format.h>

#include <string_view>
#include <vector>

#include "config/error.h"
#include "sm/policies/greedy_then_oldest.h"
#include "sm/policies/loose_round_robin.h"
#include "sm/policies/two_level.h"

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
});

}  // namespace

std::unique_ptr<SchedulingPolicy> make_policy(const SmConfig& config) {
  for (const Registration& policy : kPolicies) {
    if (policy.name == config.scheduler) return policy.make(config);
  }
  std::vector<std::string_view> names;
  names.reserve(kPolicies.size());
  for (const Registration& policy : kPolicies) names.push_back(policy.name);
  throw InputError(fmt::format("sm.scheduler must be one of {}, not \"{}\"", fmt::join(names, ", "),
                               config.scheduler));
}

}  // namespace warpsim
