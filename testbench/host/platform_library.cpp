#include "host/platform_library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

#include "support/error.h"

namespace warpsim {

void PlatformLibrary::prepare(Mode mode) {
  if (file.empty()) return;
  if (mode != Mode::kTimed) throw InputError("--platform needs timed mode");
  file = std::filesystem::absolute(file);
  static_cast<void>(load());
}

void* PlatformLibrary::load() const {
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw InputError(fmt::format("cannot load the platform: {}", dlerror()));
  void* maker = dlsym(library, "warpsim_make_platform_1");
  if (maker == nullptr)
    throw InputError(fmt::format("{} is no platform: it lacks WARPSIM_EXPORT_PLATFORM", file));
  return maker;
}

}  // namespace warpsim
