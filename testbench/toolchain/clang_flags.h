#pragma once

#include <cstdint>

#include "toolchain/invocation.h"

namespace warpsim {

/// The user's flags, with those of nvcc put in clang's terms, by where they apply.
struct ClangFlags {
  Arguments everywhere;
  /// Not for C files.
  Arguments cxx;
  Arguments device;
  Arguments host;
  /// The 90 of sm_90, or 0 for the oldest.
  uint32_t architecture = 0;
  /// Whether it is the chip's own, as sm_90a is.
  bool own_instructions = false;
  /// For each thread, or 0 for no limit.
  uint32_t max_registers = 0;
};

/// Throws InputError for a value that makes no sense.
ClangFlags clang_flags(const CompileOptions& options);

}  // namespace warpsim
