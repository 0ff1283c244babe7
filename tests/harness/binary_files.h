#pragma once

#include <elf.h>

#include <cstdint>
#include <string>
#include <vector>

// Small ELF files and fat binaries, made without any compiler.
namespace warpsim::test {

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

struct ElfSection {
  std::string name;
  std::string contents;
  uint32_t type = SHT_PROGBITS;
};

/// Its section 0 holds `strings` and then the sections' names, and is every section's string table.
std::string elf_with(const std::vector<ElfSection>& sections, std::string strings = {'\0'});

/// A record of .nv.info.
std::string count_record(uint8_t attribute, uint32_t symbol, uint32_t count);
inline constexpr uint8_t kRegisterCountAttribute = 0x2f;

/// An ELF file whose symbols 1 and 2 are `scan` and `sort`.
std::string cubin_with(const std::string& info);

/// An ELF file that says only that it was assembled from PTX for that architecture.
std::string cubin_from(uint16_t ptx_architecture);

enum class Packing : uint8_t { kPlain, kLz4, kZstd };

struct FatEntry {
  std::string contents;
  Packing packing = Packing::kPlain;
  bool is_cubin = false;
  uint32_t architecture = 75;
  /// What its header says that it unpacks to, unless 0.
  uint64_t claimed_bytes = 0;
  /// The letter of sm_90a or sm_100f, if any.
  char suffix = 0;
};

std::string container_with(const std::vector<FatEntry>& entries);

}  // namespace warpsim::test
