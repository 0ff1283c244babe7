#pragma once

#include <optional>

#include "config/occupancy.h"
#include "driver/command.h"
#include "rtl/cosim/tally.h"

namespace warpsim {

struct LaunchResult : GridResult {
  Occupancy occupancy;
  /// If any lanes are from RTL.
  std::optional<rtl::Tally> rtl{};

  void take_tally(std::optional<rtl::Tally> tally) {
    // A fault of the kernel's own, even an earlier one, must not hide a bug of the lanes.
    if (tally && tally->first_fatal.fault) outcome.fault = tally->first_fatal.fault;
    rtl = std::move(tally);
  }
};

}  // namespace warpsim
