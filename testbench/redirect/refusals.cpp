#include "redirect/refusals.h"

#include <dlfcn.h>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

#include "loader/nvidia_libraries.h"
#include "redirect/branches.h"

namespace warpsim {
namespace {

/// A refused function calls this first of all, so the return address says which it is.
#ifdef __x86_64__
[[gnu::force_align_arg_pointer]]
#endif
void refuse_caller() {
  Dl_info caller{};
  dladdr(static_cast<char*>(__builtin_return_address(0)) - kBranchBytes, &caller);
  const auto refuse = reinterpret_cast<void (*)(const char*, const char*)>(
      dlsym(own_library("libwarpsim_device.so"), "warpsim_refuse_library_call"));
  // NCCL's functions have a second name, with a letter in front.
  for (const char* name = caller.dli_sname; *name != '\0'; ++name) {
    for (const NvidiaLibrary& library : kNvidiaLibraries) {
      if (library.has_call(name)) refuse(library.name, name);
    }
  }
  std::abort();
}

/// Such a call needs no device, and programs make it before they choose what to use.
bool only_describes(const char* name) {
  for (const char* part : {"GetVersion", "GetLibVersion", "GetCudartVersion", "GetProperty",
                           "GetErrorName", "GetErrorString"}) {
    if (std::strstr(name, part) != nullptr) return true;
  }
  return false;
}

}  // namespace

void refuse_library_calls(const link_map& object, const MappedElf& file) {
  const NvidiaLibrary* library = nvidia_library(file.soname());
  if (library == nullptr) return;
  file.for_each_function(SHT_DYNSYM,
                         [&](const char* name, const Elf64_Sym& symbol, uint64_t /*place*/) {
                           if (!library->has_call(name) || only_describes(name)) return;
                           write_branch(object.l_addr + symbol.st_value,
                                        reinterpret_cast<void*>(&refuse_caller), Branch::kCall);
                         });
}

}  // namespace warpsim
