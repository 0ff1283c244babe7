#pragma once

#include <string>
#include <systemc>
#include <tlm>

#include "gpu.h"

namespace warpsim {

/// What `warpsim run --platform` gives a library, which must join `gpu.memory` to `storage`. The
/// GPU's other ports are bound already. The manual is platform.md.
struct PlatformSetup {
  Gpu& gpu;
  /// The program's memory, at every address that the GPU uses. It takes no time, and has no DMI.
  tlm::tlm_target_socket<32>& storage;
  /// From --platform-argument.
  std::string argument;
};

}  // namespace warpsim

/// Makes a shared library a value for --platform. Write it once, outside any namespace, for a
/// module that is constructed from a name and a PlatformSetup.
#define WARPSIM_EXPORT_PLATFORM(Class)                                                   \
  extern "C" [[gnu::visibility("default")]] sc_core::sc_module* warpsim_make_platform_1( \
      const warpsim::PlatformSetup& setup) {                                             \
    return new Class("platform", setup);                                                 \
  }
