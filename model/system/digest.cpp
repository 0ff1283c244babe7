#include "system/digest.h"

#include <elf.h>
#include <fmt/format.h>
#include <xxhash.h>

#include <cstring>
#include <fstream>
#include <memory>

#include "support/error.h"

namespace warpsim {
namespace {

class Hasher {
 public:
  Hasher() { XXH3_128bits_reset(state_.get()); }

  void add(std::string_view bytes) {
    XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
  }

  [[nodiscard]] std::string hex() const {
    const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
  }

 private:
  std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state_{XXH3_createState(),
                                                                  XXH3_freeState};
};

template <class Header>
Header header_at(const std::string& executable, uint64_t offset) {
  if (!executable.starts_with(ELFMAG) || offset + sizeof(Header) > executable.size())
    throw InputError("the compiler's output is not an executable");
  Header header{};
  std::memcpy(&header, executable.data() + offset, sizeof header);
  return header;
}

}  // namespace

std::string digest_of(const std::vector<std::string>& parts) {
  Hasher hasher;
  for (const std::string& part : parts) {
    hasher.add(fmt::format("{}:", part.size()));
    hasher.add(part);
  }
  return hasher.hex();
}

std::string file_digest(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return "";
  std::ifstream file(path, std::ios::binary);
  Hasher hasher;
  std::string buffer(size_t{1} << 16, '\0');
  while (file) {
    file.read(buffer.data(), std::ssize(buffer));
    hasher.add({buffer.data(), static_cast<size_t>(file.gcount())});
  }
  return file.eof() ? hasher.hex() : "";
}

std::string loaded_image_digest(std::string executable) {
  const auto file = header_at<Elf64_Ehdr>(executable, 0);
  std::vector<Elf64_Phdr> segments;
  segments.reserve(file.e_phnum);
  for (uint64_t i = 0; i < file.e_phnum; ++i)
    segments.push_back(header_at<Elf64_Phdr>(executable, file.e_phoff + i * file.e_phentsize));
  const auto blank = [&executable](uint64_t offset, uint64_t bytes) {
    executable.replace(offset, bytes, bytes, '\0');
  };
  blank(0, sizeof file);
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type == PT_NOTE) blank(segment.p_offset, segment.p_filesz);
  }
  Hasher hasher;
  for (const Elf64_Phdr& segment : segments) {
    if (segment.p_type == PT_LOAD)
      hasher.add(std::string_view(executable).substr(segment.p_offset, segment.p_filesz));
  }
  return hasher.hex();
}

}  // namespace warpsim
