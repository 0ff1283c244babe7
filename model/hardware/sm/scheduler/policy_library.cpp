#include "hardware/sm/scheduler/policy_library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

#include "support/error.h"

namespace warpsim {

PolicyFactory load_policy_library(const std::string& path) {
  // A bare file name would be looked for in the system's folders.
  void* library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw InputError(fmt::format("sm.scheduler: cannot load {}", dlerror()));
  using Make = SchedulingPolicy*(const PolicySetup&);
  auto* make = reinterpret_cast<Make*>(dlsym(library, "warpsim_make_policy_1"));
  if (make == nullptr) {
    throw InputError(fmt::format(
        "sm.scheduler: {} has no WARPSIM_EXPORT_POLICY that this version of warpsim knows", path));
  }
  return
      [make](const PolicySetup& setup) { return std::unique_ptr<SchedulingPolicy>(make(setup)); };
}

}  // namespace warpsim
