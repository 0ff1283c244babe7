#include "loader/managed_references.h"

#include <fmt/format.h>
#include <link.h>

#include <span>

namespace warpsim {
namespace {

constexpr std::string_view kManagedPrefix = "warpsim.managed.";

uint64_t dynamic_entry(const link_map& program, int64_t tag) {
  const Elf64_Dyn* entry = program.l_ld;
  while (entry->d_tag != tag && entry->d_tag != DT_NULL) ++entry;
  return entry->d_un.d_val;
}

template <class T>
T* loaded_at(uint64_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader's tables hold addresses as numbers.
  return reinterpret_cast<T*>(address);
}

}  // namespace

std::string managed_symbol(std::string_view variable, int later_files) {
  return fmt::format("{}{}.{}", kManagedPrefix, later_files, variable);
}

std::vector<ManagedReference> managed_references() {
  const link_map& program = *_r_debug.r_map;
  const auto* symbols = loaded_at<const Elf64_Sym>(dynamic_entry(program, DT_SYMTAB));
  const auto* names = loaded_at<const char>(dynamic_entry(program, DT_STRTAB));
  const std::span relocations(loaded_at<const Elf64_Rela>(dynamic_entry(program, DT_RELA)),
                              dynamic_entry(program, DT_RELASZ) / sizeof(Elf64_Rela));
  std::vector<ManagedReference> references;
  for (const Elf64_Rela& relocation : relocations) {
    const std::string_view symbol = names + symbols[ELF64_R_SYM(relocation.r_info)].st_name;
    if (!symbol.starts_with(kManagedPrefix)) continue;
    const std::string rest(symbol.substr(kManagedPrefix.size()));
    references.push_back({rest.substr(rest.find('.') + 1),
                          loaded_at<void*>(program.l_addr + relocation.r_offset),
                          static_cast<uint64_t>(relocation.r_addend), std::stoi(rest)});
  }
  return references;
}

}  // namespace warpsim
