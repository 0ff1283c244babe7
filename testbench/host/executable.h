#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "system/process.h"

namespace warpsim {

/// Runs a CUDA program with warpsim's runtime in place of NVIDIA's, under the settings in
/// `run_folder`. Throws InputError or UnsupportedError, saying what to do, if that cannot work.
/// Its standard output goes to `output_file`, if one is named.
ExitStatus run_executable(const std::filesystem::path& executable,
                          const std::vector<std::string>& arguments,
                          const std::filesystem::path& run_folder,
                          const std::filesystem::path& output_file = {});

}  // namespace warpsim
