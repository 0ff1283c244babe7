// No search path replaces NVIDIA's runtime where it is linked into a program or library, as nvcc
// does by default, or where it is loaded by its full path. Its functions keep their names, so each
// is made to jump to ours instead. Where that fails, its first use is refused: see
// cuGetExportTable.
#include <dlfcn.h>
#include <link.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "redirect/mapped_elf.h"

namespace warpsim {
namespace {

void write_jump([[maybe_unused]] uintptr_t from, [[maybe_unused]] const void* to) {
#ifdef __x86_64__
  // movabs r11, to; jmp r11. Functions are aligned to 16 bytes, so even the shortest has room.
  std::array<uint8_t, 13> code{0x49, 0xbb, 0, 0, 0, 0, 0, 0, 0, 0, 0x41, 0xff, 0xe3};
  std::memcpy(&code[2], &to, sizeof to);
  const uintptr_t offset = from % static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
  auto* page = reinterpret_cast<uint8_t*>(from - offset);
  if (mprotect(page, offset + code.size(), PROT_READ | PROT_WRITE) != 0) return;
  std::memcpy(page + offset, code.data(), code.size());
  mprotect(page, offset + code.size(), PROT_READ | PROT_EXEC);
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

bool starts_with(const char* name, std::string_view prefix) {
  return std::strncmp(name, prefix.data(), prefix.size()) == 0;
}

/// The library that a runtime in the file's own code stands for, or null.
const char* linked_runtime(const MappedElf& file) {
  bool has_runtime = false;
  bool has_12s_call = false;
  bool has_13s_call = false;
  file.for_each_function(SHT_SYMTAB, [&](const char* name, uint64_t /*address*/) {
    has_runtime |= std::strcmp(name, "__cudaRegisterFatBinary") == 0;
    has_12s_call |= std::strcmp(name, "cudaGetDeviceProperties_v2") == 0;
    has_13s_call |= std::strcmp(name, "__cudaGetKernel") == 0;
  });
  if (!has_runtime) return nullptr;
  return has_12s_call ? "libcudart.so.12" : has_13s_call ? "libcudart.so.13" : nullptr;
}

void redirect_functions(const link_map& object, const MappedElf& file, uint32_t table,
                        void* library) {
  file.for_each_function(table, [&](const char* name, uint64_t address) {
    if (!starts_with(name, "cu") && !starts_with(name, "__cuda")) return;
    if (const void* ours = dlsym(library, name)) write_jump(object.l_addr + address, ours);
  });
}

void redirect(const link_map& object, const char* path) {
  const int programs_errno = errno;
  const MappedElf file(path);
  const char* soname = file.soname();
  if (void* twin = starts_with(soname, "libcu") ? own_library(soname) : nullptr) {
    link_map* own = nullptr;
    dlinfo(twin, RTLD_DI_LINKMAP, &own);
    if (own != &object) redirect_functions(object, file, SHT_DYNSYM, twin);
  } else if (const char* runtime =
                 starts_with(soname, "libwarpsim") ? nullptr : linked_runtime(file)) {
    if (void* library = own_library(runtime)) redirect_functions(object, file, SHT_SYMTAB, library);
  }
  errno = programs_errno;
}

/// A program that is built for gprof keeps the hook below to itself.
[[gnu::constructor]] void redirect_program() { redirect(*_r_debug.r_map, "/proc/self/exe"); }

}  // namespace

// The C library's start-up code calls this, if anything defines it, in every library that has just
// been loaded and before its constructors. Those are where it registers its kernels.
// NOLINTNEXTLINE(bugprone-reserved-identifier): that is the name.
extern "C" [[gnu::visibility("default")]] void __gmon_start__() {
  Dl_info info{};
  link_map* caller = nullptr;
  if (dladdr1(__builtin_return_address(0), &info, reinterpret_cast<void**>(&caller),
              RTLD_DL_LINKMAP) != 0)
    redirect(*caller, caller->l_name);
}

}  // namespace warpsim
