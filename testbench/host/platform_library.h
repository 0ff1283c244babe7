#pragma once

#include <string>

#include "driver/command.h"

namespace sc_core {
class sc_module;
}

namespace warpsim {

struct PlatformSetup;

/// A user's library that builds a memory system round the GPU. See warpsim/platform.h.
struct PlatformLibrary {
  using Maker = sc_core::sc_module*(const PlatformSetup&);

  /// Empty for none.
  std::string file{};
  std::string argument{};

  // These two throw InputError if it is no such library.
  /// Checks it for a run, whose program may change its folder.
  void prepare(Mode mode);
  [[nodiscard]] Maker* load() const;
};

}  // namespace warpsim
