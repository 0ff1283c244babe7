#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace warpsim::rtl {

/// Which lanes of a chip come from RTL.
struct Settings {
  /// A LaneLibrary's file. Empty for none.
  std::string library{};
  std::vector<uint32_t> sms{};
  /// Whether to go on with a wrong result, rather than stop.
  bool count_mismatches = false;

  [[nodiscard]] bool enabled() const { return !library.empty(); }
  [[nodiscard]] bool covers(uint32_t sm) const {
    return std::find(sms.begin(), sms.end(), sm) != sms.end();
  }
};

}  // namespace warpsim::rtl
