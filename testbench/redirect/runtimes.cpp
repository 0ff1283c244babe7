#include "redirect/runtimes.h"

#include <dlfcn.h>
#include <cstring>
#include <string_view>

#include "redirect/branches.h"

namespace warpsim {
namespace {

/// The library that a runtime in the file's own code stands for, or null.
const char* linked_runtime(const MappedElf& file) {
  bool has_runtime = false;
  bool has_12s_call = false;
  bool has_13s_call = false;
  file.for_each_function(SHT_SYMTAB,
                         [&](const char* name, const Elf64_Sym& /*symbol*/, uint64_t /*place*/) {
                           has_runtime |= std::strcmp(name, "__cudaRegisterFatBinary") == 0;
                           has_12s_call |= std::strcmp(name, "cudaGetDeviceProperties_v2") == 0;
                           has_13s_call |= std::strcmp(name, "__cudaGetKernel") == 0;
                         });
  if (!has_runtime) return nullptr;
  return has_12s_call ? "libcudart.so.12" : has_13s_call ? "libcudart.so.13" : nullptr;
}

void redirect_functions(const link_map& object, const MappedElf& file, uint32_t table,
                        void* library) {
  file.for_each_function(table, [&](const char* name, const Elf64_Sym& symbol, uint64_t /*place*/) {
    if (!std::string_view(name).starts_with("cu") && !std::string_view(name).starts_with("__cuda"))
      return;
    if (const void* ours = dlsym(library, name))
      write_branch(object.l_addr + symbol.st_value, ours);
  });
}

}  // namespace

void redirect_runtime(const link_map& object, const MappedElf& file) {
  const char* soname = file.soname();
  if (std::string_view(soname).starts_with("libwarpsim")) return;
  if (void* twin = std::string_view(soname).starts_with("libcu") ? own_library(soname) : nullptr) {
    link_map* own = nullptr;
    dlinfo(twin, RTLD_DI_LINKMAP, &own);
    if (own != &object) redirect_functions(object, file, SHT_DYNSYM, twin);
  } else if (const char* runtime = linked_runtime(file)) {
    if (void* library = own_library(runtime)) redirect_functions(object, file, SHT_SYMTAB, library);
  }
}

}  // namespace warpsim
