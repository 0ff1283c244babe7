#pragma once

#include <span>
#include <string_view>

namespace warpsim {

struct Preset {
  std::string_view name;
  std::string_view toml;
};

/// The files of presets/, which the build embeds.
std::span<const Preset> presets();

}  // namespace warpsim
