// The tables of an object that the running process has loaded.
#pragma once

#include <link.h>
#include <cstdint>
#include <span>

namespace warpsim {

template <class T>
T* loaded_at(uint64_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader's tables hold addresses as numbers.
  return reinterpret_cast<T*>(address);
}

/// 0 if it has none.
inline uint64_t dynamic_entry(const link_map& object, int64_t tag) {
  const Elf64_Dyn* entry = object.l_ld;
  while (entry->d_tag != tag && entry->d_tag != DT_NULL) ++entry;
  return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/// `table` is DT_RELA for data, or DT_JMPREL for calls.
inline std::span<const Elf64_Rela> relocations_of(const link_map& object, int64_t table) {
  return {loaded_at<const Elf64_Rela>(dynamic_entry(object, table)),
          dynamic_entry(object, table == DT_RELA ? DT_RELASZ : DT_PLTRELSZ) / sizeof(Elf64_Rela)};
}

}  // namespace warpsim
