#include "loader/elf_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

#include "support/error.h"

namespace warpsim {
namespace {

/// Of one section, and of all the names that are read from one.
constexpr uint64_t kMaxSectionBytes = uint64_t{512} << 20;

}  // namespace

ElfFile::ElfFile(const std::filesystem::path& path)
    : path_(path),
      complaint_(fmt::format("{} is not CUDA source (.cu), PTX (.ptx) or a whole 64-bit executable",
                             path.string())),
      file_(std::make_unique<std::ifstream>(path, std::ios::binary)) {
  if (!*file_)
    throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  read_sections();
}

ElfFile::ElfFile(const std::string& image, std::string complaint)
    : complaint_(std::move(complaint)), file_(std::make_unique<std::istringstream>(image)) {
  read_sections();
}

void ElfFile::read_sections() {
  size_ = static_cast<uint64_t>(file_->seekg(0, std::ios::end).tellg());
  const Elf64_Ehdr header = read<Elf64_Ehdr>(0, sizeof header).front();
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64)
    fail();
  sections_ = read<Elf64_Shdr>(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  section_names_ = strings_of(header.e_shstrndx).text;
}

void ElfFile::fail() const { throw InputError(complaint_); }

void ElfFile::check_size(uint64_t bytes) const {
  if (bytes <= kMaxSectionBytes) return;
  throw InputError(fmt::format("{} has a section or names over the limit of {} MiB",
                               path_.empty() ? "the program's machine code" : path_.string(),
                               kMaxSectionBytes >> 20));
}

template <class T>
std::vector<T> ElfFile::read(uint64_t offset, uint64_t bytes) {
  if (offset > size_ || bytes > size_ - offset) fail();
  check_size(bytes);
  std::vector<T> items(bytes / sizeof(T));
  file_->seekg(static_cast<std::streamoff>(offset));
  if (!file_->read(reinterpret_cast<char*>(items.data()),
                   static_cast<std::streamsize>(items.size() * sizeof(T))))
    fail();
  return items;
}

ElfFile::Strings ElfFile::strings_of(uint32_t section) {
  if (section >= sections_.size()) fail();
  return {read<char>(sections_[section].sh_offset, sections_[section].sh_size)};
}

std::string_view ElfFile::name_at(Strings& strings, uint64_t offset) const {
  if (offset >= strings.text.size()) return {};
  const char* start = &strings.text[offset];
  const std::string_view name(start, strnlen(start, strings.text.size() - offset));
  check_size(strings.bytes_read += name.size());
  return name;
}

const Elf64_Shdr* ElfFile::find_section(std::string_view name) const {
  const std::string_view names(section_names_.data(), section_names_.size());
  const std::string wanted = std::string(name) + '\0';
  for (const Elf64_Shdr& section : sections_) {
    if (section.sh_name < names.size() && names.substr(section.sh_name).starts_with(wanted))
      return &section;
  }
  return nullptr;
}

const Elf64_Shdr* ElfFile::section_of_type(uint32_t type) const {
  const auto found =
      std::find_if(sections_.begin(), sections_.end(),
                   [type](const Elf64_Shdr& section) { return section.sh_type == type; });
  return found != sections_.end() ? &*found : nullptr;
}

std::vector<std::string> ElfFile::section_names() const {
  Strings strings{section_names_};
  std::vector<std::string> names;
  names.reserve(sections_.size());
  for (const Elf64_Shdr& section : sections_) names.emplace_back(name_at(strings, section.sh_name));
  return names;
}

std::vector<char> ElfFile::section(std::string_view name) {
  const Elf64_Shdr* found = find_section(name);
  return found != nullptr ? read<char>(found->sh_offset, found->sh_size) : std::vector<char>{};
}

std::vector<std::string> ElfFile::needed_libraries() {
  const Elf64_Shdr* table = section_of_type(SHT_DYNAMIC);
  if (table == nullptr) return {};
  Strings strings = strings_of(table->sh_link);
  std::vector<std::string> libraries;
  for (const Elf64_Dyn& entry : read<Elf64_Dyn>(table->sh_offset, table->sh_size)) {
    if (entry.d_tag == DT_NEEDED) libraries.emplace_back(name_at(strings, entry.d_un.d_val));
  }
  return libraries;
}

std::vector<ElfFile::Function> ElfFile::functions_containing(std::string_view part) {
  const Elf64_Shdr* table = section_of_type(SHT_SYMTAB);
  if (table == nullptr) return {};
  Strings strings = strings_of(table->sh_link);
  std::vector<Function> functions;
  for (const Elf64_Sym& symbol : read<Elf64_Sym>(table->sh_offset, table->sh_size)) {
    if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF) continue;
    const std::string_view name = name_at(strings, symbol.st_name);
    if (name.find(part) != std::string_view::npos)
      functions.push_back({std::string(name), symbol.st_value});
  }
  return functions;
}

std::vector<std::string> ElfFile::symbol_names() {
  const Elf64_Shdr* table = find_section(".symtab");
  if (table == nullptr) return {};
  Strings strings = strings_of(table->sh_link);
  std::vector<std::string> names;
  for (const Elf64_Sym& symbol : read<Elf64_Sym>(table->sh_offset, table->sh_size))
    names.emplace_back(name_at(strings, symbol.st_name));
  return names;
}

}  // namespace warpsim
