#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace warpsim::rtl {

/// Which lanes of a chip come from RTL, and where their test vectors go.
struct Settings {
  /// A LaneLibrary's file. Empty for none.
  std::string library{};
  /// Those that have the RTL, and those whose vectors are written.
  std::vector<uint32_t> sms{};
  /// Whether to go on with a wrong result, rather than stop.
  bool count_mismatches = false;
  /// A VectorFolder's path. Empty for none.
  std::string vectors{};

  [[nodiscard]] bool enabled() const { return !library.empty(); }
  [[nodiscard]] bool covers(uint32_t sm) const {
    return std::find(sms.begin(), sms.end(), sm) != sms.end();
  }
  [[nodiscard]] std::vector<uint32_t> sms_in_rtl() const {
    return enabled() ? sms : std::vector<uint32_t>{};
  }
};

}  // namespace warpsim::rtl
