#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "warpsim/part.h"

namespace warpsim {

struct PartSlot;

/// A user's part that a configuration names. Its library is never unloaded.
struct LoadedPart {
  const PartSlot* slot = nullptr;
  /// The library's name, without its folder.
  std::string file;
  /// One of the slot's kinds.
  std::string_view kind;
  PartExport exported;
  /// One for each of its parameters.
  std::vector<uint32_t> values{};
};

}  // namespace warpsim
