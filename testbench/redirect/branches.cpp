#include "redirect/branches.h"

#include <dlfcn.h>
#include <array>
#include <climits>
#include <cstdio>

#include "redirect/patch.h"

namespace warpsim {

void write_branch([[maybe_unused]] uintptr_t from, [[maybe_unused]] const void* to,
                  [[maybe_unused]] Branch branch) {
#ifdef __x86_64__
  // movabs r11, to; and then the branch.
  std::array<uint8_t, kBranchBytes> code{0x49, 0xbb, 0, 0, 0, 0, 0, 0, 0, 0, 0x41, 0xff};
  std::memcpy(&code[2], &to, sizeof to);
  code.back() = static_cast<uint8_t>(branch);
  patch(from, code, PROT_READ | PROT_EXEC);
#endif
}

void* own_library(const char* name) {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&own_library), &self);
  const auto folder_length = static_cast<int>(std::strrchr(self.dli_fname, '/') - self.dli_fname);
  std::array<char, PATH_MAX> path{};
  std::snprintf(path.data(), path.size(), "%.*s/%s", folder_length, self.dli_fname, name);
  return access(path.data(), R_OK) == 0 ? dlopen(path.data(), RTLD_LAZY) : nullptr;
}

}  // namespace warpsim
