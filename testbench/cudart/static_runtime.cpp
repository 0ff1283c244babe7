#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "cudart/runtime.h"
#include "loader/elf_file.h"
#include "support/error.h"

// nvcc links NVIDIA's runtime into a program by default, where preloading cannot replace it. Its
// functions keep their names in the symbol table, so each is made to jump to ours instead.
namespace warpsim::cudart {
namespace {

#ifdef __x86_64__
void write_jump(uintptr_t from, const void* to) {
  // movabs rax, to; jmp rax. Functions are aligned to 16 bytes, so even the shortest has room.
  std::array<uint8_t, 12> code{0x48, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xe0};
  std::memcpy(&code[2], &to, sizeof to);
  const auto page = static_cast<uintptr_t>(sysconf(_SC_PAGESIZE));
  const auto protect = [&](int access) {
    if (mprotect(pointer_to(from / page * page), from % page + code.size(), access) != 0) {
      throw InputError(
          "cannot take over the program's static CUDA runtime; relink it with -cudart shared");
    }
  };
  protect(PROT_READ | PROT_WRITE);
  std::memcpy(pointer_to(from), code.data(), code.size());
  protect(PROT_READ | PROT_EXEC);
}
#else
void write_jump(uintptr_t /*from*/, const void* /*to*/) {
  throw InputError("on this processor the program must be linked with -cudart shared");
}
#endif

void redirect_static_runtime() {
  Dl_info self{};
  dladdr(&kMajorVersion, &self);
  void* library = dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  // The first object is the program itself.
  uintptr_t load_offset = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t /*size*/, void* offset) {
        *static_cast<uintptr_t*>(offset) = info->dlpi_addr;
        return 1;
      },
      &load_offset);

  for (const ElfFile::Function& function : ElfFile("/proc/self/exe").functions_containing("cuda")) {
    if (const void* ours = dlsym(library, function.name.c_str()))
      write_jump(load_offset + function.address, ours);
  }
}

/// Runs before the program's own start-up code, and again in each program that it starts.
[[gnu::constructor]] void take_over() {
  if (std::getenv(RunFolder::kStaticVariable) != nullptr)
    host_call([](Runtime& /*runtime*/) { redirect_static_runtime(); });
}

}  // namespace

}  // namespace warpsim::cudart
