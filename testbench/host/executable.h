#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "system/process.h"

namespace warpsim {

/// What runs a CUDA program with warpsim's runtime in place of NVIDIA's, under the settings in
/// `run_folder`. Throws InputError or UnsupportedError, saying what to do, if that cannot work.
Command command_for(const std::filesystem::path& executable,
                    const std::vector<std::string>& arguments,
                    const std::filesystem::path& run_folder);

}  // namespace warpsim
