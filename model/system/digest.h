#pragma once

#include <filesystem>
#include <string>
#include <vector>

// Digests, in hex, that tell whether something has changed. They do not withstand forgery.
namespace warpsim {

std::string digest_of(const std::vector<std::string>& parts);

/// Empty if it is not a regular file that can be read.
std::string file_digest(const std::filesystem::path& path);

/// Of what a linker's output loads into memory. That leaves out the build id and the symbols, where
/// nvcc's temporary files make each build differ.
std::string loaded_image_digest(std::string executable);

}  // namespace warpsim
