#pragma once

#include <string>
#include <string_view>

#include "sweep/study/study.h"

namespace warpsim::sweep {

inline constexpr int kStudyFormat = 1;

/// Reads the TOML that docs/reference/sweeps.md describes. Paths in it are relative to the current
/// folder. Throws InputError, which names `file` and the line.
Study parse_study(std::string_view toml, const std::string& file);

/// Reads a study's file, and makes its folder the current one. Throws InputError.
Study enter_study(const std::string& file);

}  // namespace warpsim::sweep
