#pragma once

#include <optional>
#include <string>

#include "host/run_folder.h"

namespace warpsim::cli {

/// The options of co-simulation, as they were typed.
struct RtlOptions {
  bool enabled = false;
  std::optional<std::string> sms;
  std::optional<std::string> lane;
  bool count_mismatches = false;

  /// Throws InputError if they make no sense for the run, or the lane has not been built.
  [[nodiscard]] rtl::Settings settings(const RunSettings& run) const;
};

}  // namespace warpsim::cli
