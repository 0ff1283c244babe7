#include "host/executable.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "host/run_folder.h"
#include "loader/elf_file.h"
#include "support/error.h"
#include "support/files.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRuntimePrefix = "libcudart.so.";
constexpr std::string_view kDriver = "libcuda.so.1";

#ifdef WARPSIM_ASAN_RUNTIME
constexpr const char* kPreloadedFirst = WARPSIM_ASAN_RUNTIME;
#else
constexpr const char* kPreloadedFirst = "";
#endif

struct Linking {
  int major_version = 0;
  bool is_static = false;
  bool needs_driver = false;
};

void refuse_nvidia_library(const fs::path& program, const std::string& library) {
  constexpr std::array kLibraries{"libcublas",   "libcudnn", "libcufft", "libcurand", "libcusolver",
                                  "libcusparse", "libnccl",  "libnpp",   "libnvrtc"};
  if (std::any_of(kLibraries.begin(), kLibraries.end(),
                  [&](const char* name) { return library.starts_with(name); })) {
    throw UnsupportedError(
        fmt::format("{} uses {}; NVIDIA's libraries hold machine code, and are not supported",
                    program.string(), library));
  }
}

/// The version of the runtime that `text` names, or 0.
int runtime_version_in(std::string_view text) {
  const size_t position = text.find(kRuntimePrefix);
  return position == std::string_view::npos
             ? 0
             : std::atoi(std::string(text.substr(position + kRuntimePrefix.size(), 3)).c_str());
}

int static_runtime_version(const fs::path& program, ElfFile& elf) {
  if (elf.needed_libraries().empty()) {
    throw InputError(fmt::format(
        "{} is fully static, so neither NVIDIA's driver nor warpsim's runtime can be loaded into "
        "it; relink it without -static",
        program.string()));
  }
  if (elf.functions_containing("__cudaRegisterFatBinary").empty()) {
    throw InputError(fmt::format(
        "{} has the CUDA runtime linked in and its symbols stripped; relink it with -cudart shared "
        "(NVCC_APPEND_FLAGS=\"-cudart shared\" does so without editing a makefile)",
        program.string()));
  }
  if (!elf.functions_containing("cudaGetDeviceProperties_v2").empty()) return 12;
  return elf.functions_containing("__cudaGetKernel").empty() ? 11 : 13;
}

Linking linking_of(const fs::path& program, const fs::path& scratch) {
  ElfFile elf(program);
  int version = 0;
  bool needs_driver = false;
  for (const std::string& library : elf.needed_libraries()) {
    refuse_nvidia_library(program, library);
    version = std::max(version, runtime_version_in(library));
    needs_driver = needs_driver || library == kDriver;
  }
  if (version != 0) return {version, false, needs_driver};
  if (elf.has_section(".nv_fatbin") || !elf.functions_containing("__cudaRegisterFatBinary").empty())
    return {static_runtime_version(program, elf), true, needs_driver};
  // The CUDA code may be in a library of the program's own.
  const fs::path listing = scratch / "libraries.txt";
  run_command({{"ldd", program}, {}, Command::Output::kToFile, listing});
  version = runtime_version_in(read_file(listing));
  if (version != 0) return {version, false, needs_driver};
  if (needs_driver) {
    throw UnsupportedError(fmt::format("{} uses the CUDA driver API ({}), which is not supported",
                                       program.string(), kDriver));
  }
  throw InputError(
      fmt::format("{} does not use the CUDA runtime; if one of its libraries does, relink that "
                  "with -cudart shared",
                  program.string()));
}

/// The loader's lists split at spaces and colons, so such a path is named through a descriptor.
std::string library_folder() {
  const fs::path folder = installed_path("lib/warpsim");
  const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    throw InputError(fmt::format("cannot read {}: {}", folder.string(), std::strerror(errno)));
  if (folder.string().find_first_of(" :;") != std::string::npos)
    return fmt::format("/proc/{}/fd/{}", getpid(), descriptor);
  close(descriptor);
  return folder;
}

/// `before`, the variable's present list if it has one, and `after`.
std::string extended_list(const std::string& before, const char* variable,
                          const std::string& after) {
  const char* present = std::getenv(variable);
  std::vector<std::string> parts{before, present != nullptr ? present : "", after};
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, ":"));
}

}  // namespace

ExitStatus run_executable(const fs::path& executable, const std::vector<std::string>& arguments,
                          const fs::path& run_folder, const fs::path& output_file) {
  const fs::path program = executable.has_parent_path() ? executable : "." / executable;
  const Linking linking = linking_of(program, run_folder);
  if (linking.major_version != 12 && linking.major_version != 13) {
    throw UnsupportedError(fmt::format("{} was built with CUDA {}; only 12 and 13 are supported",
                                       program.string(), linking.major_version));
  }
  Command command{{program},
                  {{RunFolder::kVariable, run_folder}},
                  output_file.empty() ? Command::Output::kInherit : Command::Output::kAloneToFile,
                  output_file};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  // Unlike a search path, preloading wins even over a run path built into the program.
  const std::string folder = library_folder();
  std::string runtime = fmt::format("{}/{}{}", folder, kRuntimePrefix, linking.major_version);
  if (linking.needs_driver) runtime += fmt::format(":{}/{}", folder, kDriver);
  command.environment["LD_PRELOAD"] = extended_list(kPreloadedFirst, "LD_PRELOAD", runtime);
  command.environment["LD_LIBRARY_PATH"] = extended_list(folder, "LD_LIBRARY_PATH", "");
  // ASan fears that a library loaded before it replaces malloc, which ours does not.
  command.environment["ASAN_OPTIONS"] =
      extended_list("verify_asan_link_order=0", "ASAN_OPTIONS", "");
  // The model's heap is large and read all over. Debian's kernels give it huge pages unasked.
  command.environment["GLIBC_TUNABLES"] =
      extended_list("glibc.malloc.hugetlb=1", "GLIBC_TUNABLES", "");
  if (linking.is_static) command.environment[RunFolder::kStaticVariable] = "1";
  return run_command(command);
}

}  // namespace warpsim
