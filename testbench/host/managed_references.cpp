#include "loader/managed_references.h"

#include <fmt/format.h>
#include <link.h>

#include <span>

#include "loader/loaded_object.h"

namespace warpsim {
namespace {

constexpr std::string_view kManagedPrefix = "warpsim.managed.";

}  // namespace

std::string managed_symbol(std::string_view variable, int later_files) {
  return fmt::format("{}{}.{}", kManagedPrefix, later_files, variable);
}

std::vector<ManagedReference> managed_references() {
  const link_map& program = *_r_debug.r_map;
  const auto* symbols = loaded_at<const Elf64_Sym>(dynamic_entry(program, DT_SYMTAB));
  const auto* names = loaded_at<const char>(dynamic_entry(program, DT_STRTAB));
  std::vector<ManagedReference> references;
  for (const Elf64_Rela& relocation : relocations_of(program, DT_RELA)) {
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
