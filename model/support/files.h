#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace warpsim {

/// The whole file. Throws InputError with the system's reason, or if it is larger than
/// `most_bytes`; a pipe or device is read no further than that.
std::string read_file(const std::filesystem::path& path, uint64_t most_bytes = UINT64_MAX);

}  // namespace warpsim
