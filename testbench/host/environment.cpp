#include "host/environment.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>
#include <cstdlib>
#include <cstring>

#include "host/run_folder.h"
#include "support/error.h"
#include "system/process.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;
using Variables = std::map<std::string, std::string>;

#ifdef WARPSIM_ASAN_RUNTIME
constexpr const char* kPreloadedFirst = WARPSIM_ASAN_RUNTIME;
#else
constexpr const char* kPreloadedFirst = "";
#endif

/// The loader's lists split at spaces and colons, so such a path is named through a descriptor.
std::string listable_folder(const char* relative) {
  const fs::path folder = installed_path(relative);
  const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    throw InputError(fmt::format("cannot read {}: {}", folder.string(), std::strerror(errno)));
  if (folder.string().find_first_of(" :;") != std::string::npos)
    return fmt::format("/proc/{}/fd/{}", getpid(), descriptor);
  close(descriptor);
  return folder;
}

/// Puts `before` and `after` round the variable's present list, if it has one.
void extend(Variables& variables, const char* name, const std::string& before,
            const std::string& after, const char* separator = ":") {
  const char* present = std::getenv(name);
  std::vector<std::string> parts{before, present != nullptr ? present : "", after};
  std::erase(parts, "");
  variables[name] = fmt::format("{}", fmt::join(parts, separator));
}

/// Python's clients must be told where the driver is, and to hand it PTX.
void prepare_clients(Variables& variables, const std::string& libraries) {
  const std::string python = listable_folder("share/warpsim/python");
  extend(variables, "PYTHONPATH", python + "/startup", python);
  variables["NUMBA_CUDA_DRIVER"] = libraries + "/libcuda.so.1";
  variables["TRITON_LIBCUDA_PATH"] = libraries;
  // Triton compiles its launchers as C, and may have come without cuda.h.
  extend(variables, "C_INCLUDE_PATH", "", listable_folder("share/warpsim/include"));
  variables["CUPY_COMPILE_WITH_PTX"] = "1";
  // Its accelerators come as machine code.
  if (std::getenv("CUPY_ACCELERATORS") == nullptr) variables["CUPY_ACCELERATORS"] = "";
  // The first is part of the key of PyCUDA's cache. The second reaches a module with options of its
  // own.
  extend(variables, "PYCUDA_DEFAULT_NVCC_FLAGS", "", "-lineinfo", " ");
  extend(variables, "NVCC_APPEND_FLAGS", "", "-lineinfo", " ");
}

}  // namespace

Variables simulated_environment(const fs::path& run_folder,
                                const std::vector<std::string>& preloaded) {
  const std::string libraries = listable_folder("lib/warpsim");
  Variables variables{{RunFolder::kVariable, run_folder}};
  std::string preload = libraries + "/libwarpsim_redirect.so";
  for (const std::string& library : preloaded) preload += fmt::format(":{}/{}", libraries, library);
  extend(variables, "LD_PRELOAD", kPreloadedFirst, preload);
  extend(variables, "LD_LIBRARY_PATH", libraries, "");
  // ASan fears that a library loaded before it replaces malloc, which ours do not.
  extend(variables, "ASAN_OPTIONS", "verify_asan_link_order=0", "");
  // The model's heap is large and read all over. Debian's kernels give it huge pages unasked.
  extend(variables, "GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", "");
  prepare_clients(variables, libraries);
  return variables;
}

}  // namespace warpsim
