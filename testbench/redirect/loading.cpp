// Sees each object of a process once it is loaded, and before any of its own code runs.
#include <dlfcn.h>

#include <cerrno>

#include "redirect/compilers.h"
#include "redirect/refusals.h"
#include "redirect/runtimes.h"

namespace warpsim {
namespace {

void adapt(const link_map& object) {
  const int programs_errno = errno;
  const MappedElf file(object);
  redirect_runtime(object, file);
  refuse_library_calls(object, file);
  keep_ptx_in_cubins(object, file);
  errno = programs_errno;
}

/// A program that is built for gprof keeps the hook below to itself.
[[gnu::constructor]] void adapt_program() { adapt(*_r_debug.r_map); }

}  // namespace

// The C library's start-up code calls this, if anything defines it, before each library's
// constructors. Those are where it registers its kernels.
// NOLINTNEXTLINE(bugprone-reserved-identifier): that is the name.
extern "C" [[gnu::visibility("default")]] void __gmon_start__() {
  Dl_info info{};
  link_map* caller = nullptr;
  dladdr1(__builtin_return_address(0), &info, reinterpret_cast<void**>(&caller), RTLD_DL_LINKMAP);
  if (caller != nullptr && caller != _r_debug.r_map) adapt(*caller);
}

}  // namespace warpsim
