#pragma once

#include <cstdint>
#include <filesystem>

#include "toolchain/compile.h"

namespace warpsim {

enum class TargetKind : uint8_t { kSource, kPtx, kExecutable, kCommand };

inline TargetKind kind_of(const std::filesystem::path& target) {
  if (is_source_file(target)) return TargetKind::kSource;
  return target.extension() == ".ptx" ? TargetKind::kPtx : TargetKind::kExecutable;
}

}  // namespace warpsim
