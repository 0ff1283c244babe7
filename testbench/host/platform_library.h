#pragma once

#include <string>

#include "driver/command.h"

namespace warpsim {

/// A user's library that builds a memory system round the GPU. See warpsim/platform.h.
struct PlatformLibrary {
  /// Empty for none.
  std::string file{};
  std::string argument{};

  // These two throw InputError if it is no such library.
  /// Checks it for a run, whose program may change its folder.
  void prepare(Mode mode);
  /// The function that WARPSIM_EXPORT_PLATFORM defines.
  [[nodiscard]] void* load() const;
};

}  // namespace warpsim
