#pragma once

#include <filesystem>

namespace warpsim {

/// The one that WARPSIM_CLANG names, or else of clang++ and clang++-N on the PATH version 19, or
/// the newest. Throws InputError if there is none, and UnsupportedError if it is too old.
std::filesystem::path find_clang(const std::filesystem::path& scratch);

}  // namespace warpsim
