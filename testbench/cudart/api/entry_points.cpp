#include <dlfcn.h>
#include <fmt/format.h>

#include <cctype>
#include <filesystem>
#include <string_view>

#include "cudart/default_stream.h"
#include "cudart/runtime.h"
#include "support/error.h"

// How a program reaches the driver without linking it.
namespace warpsim::cudart {
namespace {

/// Ours, which lies beside this library, whatever the program's search path holds.
void* driver_library() {
  Dl_info self{};
  dladdr(&kMajorVersion, &self);
  const auto path = std::filesystem::path(self.dli_fname).replace_filename("libcuda.so.1");
  void* library = dlopen(path.c_str(), RTLD_LAZY);
  if (library == nullptr) throw InputError(fmt::format("cannot load {}", path.string()));
  return library;
}

/// Null if the driver has no such function. One that is not supported is refused when it is called,
/// since libraries look up more than they use.
void* driver_function(const char* name, bool per_thread) {
  static void* const library = driver_library();
  // The search would go on to the C library.
  const bool is_drivers = std::string_view(name).starts_with("cu") &&
                          std::isupper(static_cast<unsigned char>(name[2])) != 0;
  if (!is_drivers) return nullptr;
  void* twin = per_thread ? dlsym(library, fmt::format("{}_ptsz", name).c_str()) : nullptr;
  return twin != nullptr ? twin : dlsym(library, name);
}

}  // namespace

extern "C" {

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status) {
  return host_call([&](Runtime& /*runtime*/) {
    require(name != nullptr && flags <= cudaEnablePerThreadDefaultStream);
    void* found = driver_function(name, flags == cudaEnableDefault
                                            ? PerThreadDefault::in_force()
                                            : flags == cudaEnablePerThreadDefaultStream);
    const bool too_early = std::string_view(name).starts_with("cuTensorMap") && version < 12000;
    give(function, too_early ? nullptr : found);
    if (status == nullptr) return;
    *status = too_early ? cudaDriverEntryPointVersionNotSufficent : cudaDriverEntryPointSuccess;
    if (found == nullptr) *status = cudaDriverEntryPointSymbolNotFound;
  });
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPointByVersion(
      name, function, static_cast<unsigned>(1000 * kMajorVersion), flags, status);
}
}

}  // namespace warpsim::cudart
