#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpsim::test {

/// A valid configuration, drawn from the ranges in the list of parameters: a preset with anything
/// from a few of its values to all of them changed. The ends of a range come up often.
struct RandomConfig {
  explicit RandomConfig(uint32_t seed);

  /// Lets it run any kernel of the tests, as a user would after a refusal.
  void lift_launch_limits();

  std::string preset;
  /// Each is KEY=VALUE.
  std::vector<std::string> settings;
};

}  // namespace warpsim::test
