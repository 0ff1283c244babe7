#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "config/gpu_config.h"
#include "rtl/cosim/settings.h"

namespace warpsim {

/// Where the lanes that were built lie, under the folder that holds bin/ and lib/.
inline constexpr const char* kLanesFolder = "lib/warpsim/lanes";

/// The options of co-simulation, as they were typed.
struct RtlOptions {
  bool enabled = false;
  std::optional<std::string> sms;
  std::optional<std::string> lane;
  bool count_mismatches = false;

  /// Throws InputError if they make no sense for the chip, or the lane has not been built.
  [[nodiscard]] rtl::Settings settings(const GpuConfig& config,
                                       const std::filesystem::path& lanes) const;
};

}  // namespace warpsim
