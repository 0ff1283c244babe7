#pragma once

#include <elf.h>

#include <cstdint>
#include <filesystem>
#include <istream>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace warpsim {

/// The few things that warpsim asks of a 64-bit ELF program or cubin. Damage is an InputError.
class ElfFile {
 public:
  struct Function {
    std::string name;
    /// Before the program is relocated.
    uint64_t address;
  };

  explicit ElfFile(const std::filesystem::path& path);
  /// One that is already in memory. `complaint` is the message if it proves damaged.
  ElfFile(const std::string& image, std::string complaint);

  [[nodiscard]] bool has_section(std::string_view name) const {
    return find_section(name) != nullptr;
  }
  [[nodiscard]] std::vector<std::string> section_names() const;
  /// Empty if there is no such section.
  std::vector<char> section(std::string_view name);
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::vector<std::string> needed_libraries();
  /// The functions in the full symbol table whose names contain `part`. None if it was stripped.
  std::vector<Function> functions_containing(std::string_view part);
  /// The names in that table, by index.
  std::vector<std::string> symbol_names();

 private:
  struct Strings {
    std::vector<char> text;
    /// Names may overlap, so together they can be far longer than the table.
    uint64_t bytes_read = 0;
  };

  void read_sections();
  template <class T>
  std::vector<T> read(uint64_t offset, uint64_t bytes);
  [[nodiscard]] const Elf64_Shdr* find_section(std::string_view name) const;
  /// A file has at most one of the types that this is for.
  [[nodiscard]] const Elf64_Shdr* section_of_type(uint32_t type) const;
  Strings strings_of(uint32_t section);
  std::string_view name_at(Strings& strings, uint64_t offset) const;
  void check_size(uint64_t bytes) const;
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::string complaint_;
  std::unique_ptr<std::istream> file_;
  uint64_t size_ = 0;
  std::vector<Elf64_Shdr> sections_;
  std::vector<char> section_names_;
};

}  // namespace warpsim
