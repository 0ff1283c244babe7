#include "redirect/runtimes.h"

#include <dlfcn.h>
#include <array>
#include <climits>
#include <cstdio>
#include <string_view>

#include "redirect/patch.h"

namespace warpsim {
namespace {

void write_jump([[maybe_unused]] uintptr_t from, [[maybe_unused]] const void* to) {
#ifdef __x86_64__
  // movabs r11, to; jmp r11. Functions are aligned to 16 bytes, so even the shortest has room.
  std::array<uint8_t, 13> code{0x49, 0xbb, 0, 0, 0, 0, 0, 0, 0, 0, 0x41, 0xff, 0xe3};
  std::memcpy(&code[2], &to, sizeof to);
  patch(from, code, PROT_READ | PROT_EXEC);
#endif
}

/// Ours of that name, which lies beside this library. Null if there is none.
void* own_library(const char* name) {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&own_library), &self);
  const auto folder_length = static_cast<int>(std::strrchr(self.dli_fname, '/') - self.dli_fname);
  std::array<char, PATH_MAX> path{};
  std::snprintf(path.data(), path.size(), "%.*s/%s", folder_length, self.dli_fname, name);
  return access(path.data(), R_OK) == 0 ? dlopen(path.data(), RTLD_LAZY) : nullptr;
}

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
    if (const void* ours = dlsym(library, name)) write_jump(object.l_addr + symbol.st_value, ours);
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
