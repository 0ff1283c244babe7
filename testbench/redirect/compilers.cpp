#include "redirect/compilers.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include "redirect/patch.h"

namespace warpsim {
namespace {

/// Both nvrtcCompileProgram and nvJitLinkCreate.
using TakeOptions = int (*)(void* work, uint32_t count, const char* const* options);

/// A process may load several versions of each.
constexpr size_t kMostCompilers = 8;
constexpr size_t kMostOptions = 1024;
std::array<TakeOptions, kMostCompilers> originals{};
size_t compilers = 0;

bool keeps_ptx(std::string_view option) {
  return option == "-lineinfo" || option == "--generate-line-info" || option == "-G" ||
         option == "-g" || option == "--device-debug";
}

template <size_t kCompiler>
int with_line_info(void* work, uint32_t count, const char* const* options) {
  if (count >= kMostOptions || (count != 0 && options == nullptr) ||
      std::any_of(options, options + count, keeps_ptx))
    return originals[kCompiler](work, count, options);
  std::array<const char*, kMostOptions> more{"-lineinfo"};
  std::copy_n(options, count, more.begin() + 1);
  return originals[kCompiler](work, count + 1, more.data());
}

template <size_t... kCompiler>
constexpr auto all_wrappers(std::index_sequence<kCompiler...> /*compilers*/) {
  return std::array{&with_line_info<kCompiler>...};
}

/// For the objects that were loaded along with the compiler, and are bound to it already.
void rebind(uintptr_t original, uintptr_t wrapper) {
  for (const link_map* object = _r_debug.r_map; object != nullptr; object = object->l_next) {
    for (const int64_t table : {DT_RELA, DT_JMPREL}) {
      for (const Elf64_Rela& relocation : relocations_of(*object, table)) {
        const uintptr_t place = object->l_addr + relocation.r_offset;
        if (ELF64_R_SYM(relocation.r_info) != 0 &&
            std::memcmp(loaded_at<void>(place), &original, sizeof original) == 0)
          patch(place, wrapper, PROT_READ | PROT_WRITE);
      }
    }
  }
}

}  // namespace

void keep_ptx_in_cubins(const link_map& object, const MappedElf& file) {
  const bool is_nvrtc = std::string_view(file.soname()).starts_with("libnvrtc.");
  if ((!is_nvrtc && !std::string_view(file.soname()).starts_with("libnvJitLink.")) ||
      compilers == kMostCompilers)
    return;
  const size_t compiler = compilers++;
  const auto wrapper = reinterpret_cast<uintptr_t>(
      all_wrappers(std::make_index_sequence<kMostCompilers>())[compiler]);
  // nvJitLink has the function once for each version of CUDA.
  file.for_each_function(
      SHT_DYNSYM, [&](const char* name, const Elf64_Sym& symbol, uint64_t place) {
        if (std::strstr(name, is_nvrtc ? "nvrtcCompileProgram" : "nvJitLinkCreate") == nullptr)
          return;
        const uintptr_t original = object.l_addr + symbol.st_value;
        originals[compiler] = loaded_at<std::remove_pointer_t<TakeOptions>>(original);
        patch(object.l_addr + place + offsetof(Elf64_Sym, st_value), wrapper - object.l_addr,
              PROT_READ | PROT_EXEC);
        rebind(original, wrapper);
      });
}

}  // namespace warpsim
