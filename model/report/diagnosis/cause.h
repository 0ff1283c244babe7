#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

namespace warpsim::diagnosis {

/// Reads as "title: evidence." Scripts rely on the name, which docs/reference/report.md lists.
struct Cause {
  const char* name = "";
  const char* title = "";
  std::string evidence;
};

/// Waste is named in place of the work that it burdens if that would go half as fast again without.
inline constexpr double kMuchWaste = 1.0 / 3;
/// Of the time.
inline constexpr double kWorthMention = 0.2;
/// What makes up this much of something speaks for all of it.
inline constexpr double kMajority = 0.5;

inline std::string as_percent(double share) {
  return fmt::format("{}%", std::lround(100 * std::min(share, 1.0)));
}

}  // namespace warpsim::diagnosis
