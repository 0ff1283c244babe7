#pragma once

#include <filesystem>
#include <string>

namespace warpsim {

/// The whole file. Throws InputError with the system's reason.
std::string read_file(const std::filesystem::path& path);

}  // namespace warpsim
