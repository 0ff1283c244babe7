#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace warpsim {

/// The variables with which a command, and all that it starts, find warpsim's GPU and the settings
/// in `run_folder`. `preloaded` names libraries of lib/warpsim. Throws InputError.
std::map<std::string, std::string> simulated_environment(
    const std::filesystem::path& run_folder, const std::vector<std::string>& preloaded = {});

}  // namespace warpsim
