#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "config/gpu_config.h"
#include "rtl/cosim/settings.h"

namespace warpsim {

/// The options of co-simulation, as they were typed.
struct RtlOptions {
  bool enabled = false;
  std::optional<std::string> sms;
  std::optional<std::string> lane;
  bool count_mismatches = false;
  bool all_nets = false;
  std::optional<std::string> vectors{};

  /// Builds the lane if it has to. `prefix` holds warpsim's lib/ and share/. Throws InputError if
  /// they make no sense for the chip, or the lane cannot be had.
  [[nodiscard]] rtl::Settings settings(const GpuConfig& config, const std::filesystem::path& prefix,
                                       bool quiet) const;
};

}  // namespace warpsim
