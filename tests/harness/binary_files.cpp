#include "harness/binary_files.h"

#include <lz4.h>
#include <zstd.h>

#include <cstring>

namespace warpsim::test {
namespace {

std::string packed_contents(const FatEntry& entry) {
  const std::string& text = entry.contents;
  if (entry.packing == Packing::kPlain) return text;
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  packed.resize(entry.packing == Packing::kZstd
                    ? ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1)
                    : static_cast<size_t>(LZ4_compress_default(text.data(), packed.data(),
                                                               static_cast<int>(text.size()),
                                                               static_cast<int>(packed.size()))));
  return packed;
}

std::string bytes_of_entry(const FatEntry& entry) {
  const std::string payload = packed_contents(entry);
  std::string header(64, '\0');
  const auto put = [&](size_t offset, auto value) {
    std::memcpy(&header[offset], &value, sizeof value);
  };
  put(0, entry.is_cubin ? 2 : 1);
  put(4, static_cast<uint32_t>(header.size()));
  put(8, payload.size());
  put(16, static_cast<uint32_t>(payload.size()));
  put(28, entry.architecture);
  uint64_t flags = 0;
  if (entry.packing != Packing::kPlain) flags |= entry.packing == Packing::kLz4 ? 0x2000U : 0x8000U;
  if (entry.suffix != 0) flags |= entry.suffix == 'a' ? 0x100000U : 0x200000U;
  put(40, flags);
  put(56, entry.claimed_bytes != 0 ? entry.claimed_bytes : entry.contents.size());
  return header + payload;
}

}  // namespace

std::string elf_with(const std::vector<ElfSection>& sections, std::string strings) {
  std::vector<Elf64_Shdr> table(1);
  std::string contents;
  for (const ElfSection& section : sections) {
    Elf64_Shdr& entry = table.emplace_back();
    entry.sh_name = static_cast<uint32_t>(strings.size());
    entry.sh_type = section.type;
    entry.sh_offset = sizeof(Elf64_Ehdr) + contents.size();
    entry.sh_size = section.contents.size();
    strings += section.name + '\0';
    contents += section.contents;
  }
  table[0].sh_offset = sizeof(Elf64_Ehdr) + contents.size();
  table[0].sh_size = strings.size();
  Elf64_Ehdr header{};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_ident[EI_CLASS] = ELFCLASS64;
  header.e_shoff = table[0].sh_offset + strings.size();
  header.e_shnum = static_cast<uint16_t>(table.size());
  std::string file = bytes_of(header) + contents + strings;
  for (const Elf64_Shdr& entry : table) file += bytes_of(entry);
  return file;
}

std::string count_record(uint8_t attribute, uint32_t symbol, uint32_t count) {
  return "\4" + bytes_of(attribute) + bytes_of(uint16_t{8}) + bytes_of(symbol) + bytes_of(count);
}

std::string cubin_with(const std::string& info) {
  using namespace std::string_literals;
  std::string symbols;
  for (const uint32_t name : {0U, 1U, 6U})
    symbols += bytes_of(Elf64_Sym{name, STT_FUNC, 0, 1, 0, 0});
  return elf_with({{".symtab", symbols, SHT_SYMTAB}, {".nv.info", info}}, "\0scan\0sort\0"s);
}

std::string cubin_from(uint16_t ptx_architecture) {
  return elf_with({{".note.nv.cuinfo", bytes_of(Elf64_Nhdr{12, 8, 1000}) + "NVIDIA Corp" + '\0' +
                                           bytes_of(uint16_t{2}) + bytes_of(ptx_architecture) +
                                           bytes_of(130)}});
}

std::string container_with(const std::vector<FatEntry>& entries) {
  std::string all;
  for (const FatEntry& entry : entries) all += bytes_of_entry(entry);
  return bytes_of(uint32_t{0xba55ed50}) + bytes_of(uint16_t{1}) + bytes_of(uint16_t{16}) +
         bytes_of(all.size()) + all;
}

}  // namespace warpsim::test
