#pragma once

#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <span>

namespace warpsim {

/// The file of an object that has been loaded. Unlike ElfFile, it needs no C++ library, and copies
/// nothing. Whatever is missing or damaged reads as empty.
class MappedElf {
 public:
  explicit MappedElf(const link_map& object) {
    // The program itself has no name.
    const int file =
        open(*object.l_name != '\0' ? object.l_name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    struct stat status {};
    const size_t bytes = fstat(file, &status) == 0 ? static_cast<size_t>(status.st_size) : 0;
    void* data = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (data == MAP_FAILED) return;
    bytes_ = {static_cast<char*>(data), bytes};
    for (const Elf64_Ehdr& header : items<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr)))
      sections_ = items<Elf64_Shdr>(header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  }
  ~MappedElf() {
    if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
  }
  MappedElf(const MappedElf&) = delete;
  MappedElf& operator=(const MappedElf&) = delete;

  [[nodiscard]] const char* soname() const {
    for (const Elf64_Shdr& table : sections_) {
      if (table.sh_type != SHT_DYNAMIC) continue;
      for (const Elf64_Dyn& entry : items<Elf64_Dyn>(table.sh_offset, table.sh_size)) {
        if (entry.d_tag == DT_SONAME) return name_at(table, entry.d_un.d_val);
      }
    }
    return "";
  }

  /// Calls `visit` for each function that a table of this type defines, with its name, its entry,
  /// and
  /// where that entry is before the object is relocated.
  template <class Visit>
  void for_each_function(uint32_t table_type, Visit visit) const {
    for (const Elf64_Shdr& table : sections_) {
      if (table.sh_type != table_type) continue;
      uint64_t place = table.sh_addr;
      for (const Elf64_Sym& symbol : items<Elf64_Sym>(table.sh_offset, table.sh_size)) {
        if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF)
          visit(name_at(table, symbol.st_name), symbol, place);
        place += sizeof symbol;
      }
    }
  }

 private:
  template <class T>
  [[nodiscard]] std::span<const T> items(uint64_t offset, uint64_t bytes) const {
    if (offset > bytes_.size() || bytes > bytes_.size() - offset || offset % alignof(T) != 0)
      return {};
    return {reinterpret_cast<const T*>(bytes_.data() + offset), bytes / sizeof(T)};
  }

  [[nodiscard]] const char* name_at(const Elf64_Shdr& table, uint64_t offset) const {
    if (table.sh_link >= sections_.size()) return "";
    const auto names =
        items<char>(sections_[table.sh_link].sh_offset, sections_[table.sh_link].sh_size);
    return offset < names.size() && names.back() == '\0' ? &names[offset] : "";
  }

  std::span<char> bytes_;
  std::span<const Elf64_Shdr> sections_;
};

}  // namespace warpsim
