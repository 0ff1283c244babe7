#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "parts/library/script.h"

namespace warpsim::test {

/// `settings`, and those that put the tests' library in a slot.
inline std::vector<std::string> with_part(std::vector<std::string> settings,
                                          const std::string& slot, Scripted::Conduct conduct,
                                          uint32_t seed = 1) {
  settings.push_back(slot + "=" WARPSIM_SCRIPTED_PARTS);
  settings.push_back(fmt::format("parts.{}.conduct={}", slot, int{conduct}));
  settings.push_back(fmt::format("parts.{}.seed={}", slot, seed));
  return settings;
}

}  // namespace warpsim::test
