#include "support/files.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "support/error.h"

namespace warpsim {

std::string read_file(const std::filesystem::path& path, uint64_t most_bytes) {
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) {
    const int reason = file ? EISDIR : errno;
    throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(reason)));
  }
  const auto check_size = [&](uint64_t bytes) {
    if (bytes <= most_bytes) return;
    throw InputError(
        fmt::format("{} is larger than the limit of {} bytes", path.string(), most_bytes));
  };
  std::string text;
  std::error_code has_no_size;
  if (const uint64_t bytes = std::filesystem::file_size(path, has_no_size); !has_no_size) {
    check_size(bytes);
    text.reserve(bytes);
  }
  std::array<char, 16384> piece{};
  while (file.read(piece.data(), piece.size()).gcount() != 0) {
    const auto bytes = static_cast<size_t>(file.gcount());
    check_size(text.size() + bytes);
    text.append(piece.data(), bytes);
  }
  return text;
}

}  // namespace warpsim
