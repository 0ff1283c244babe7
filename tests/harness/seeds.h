#pragma once

#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

namespace warpsim::test {

inline uint64_t number_from_environment(const char* variable, uint64_t otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::stoull(text) : otherwise;
}

/// How many random kernels a test tries: `usual`, unless WARPSIM_RANDOM_KERNELS says otherwise.
inline uint32_t random_kernel_count(uint32_t usual) {
  return static_cast<uint32_t>(number_from_environment("WARPSIM_RANDOM_KERNELS", usual));
}

/// The seeds of the random chips that a test tries: `usual` of them from 0, unless
/// WARPSIM_RANDOM_CONFIGS and WARPSIM_FIRST_CONFIG say otherwise.
inline std::vector<uint32_t> random_config_seeds(uint32_t usual) {
  std::vector<uint32_t> seeds(number_from_environment("WARPSIM_RANDOM_CONFIGS", usual));
  std::iota(seeds.begin(), seeds.end(),
            static_cast<uint32_t>(number_from_environment("WARPSIM_FIRST_CONFIG", 0)));
  return seeds;
}

}  // namespace warpsim::test
