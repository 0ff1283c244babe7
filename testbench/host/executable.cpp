#include "host/executable.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "host/absent_libraries.h"
#include "host/environment.h"
#include "loader/elf_file.h"
#include "loader/nvidia_libraries.h"
#include "support/error.h"
#include "support/files.h"

namespace warpsim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRuntimePrefix = "libcudart.so.";
constexpr std::string_view kDriver = "libcuda.so.1";

struct Linking {
  /// Of the runtime, or 0 if it uses only the driver.
  int major_version = 0;
  bool needs_driver = false;
};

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

void refuse_other_command(const fs::path& target) {
  const bool is_script = target.extension() == ".py" || target.extension() == ".sh";
  if (!is_script && (fs::exists(target) || target.has_parent_path() || !find_on_path(target)))
    return;
  throw InputError(fmt::format(
      "{} is no CUDA program; to run a script or another command, use warpsim exec -- COMMAND",
      target.string()));
}

Linking linking_of(const fs::path& program, const fs::path& scratch) {
  ElfFile elf(program);
  int version = 0;
  bool needs_driver = false;
  for (const std::string& library : elf.needed_libraries()) {
    version = std::max(version, runtime_version_in(library));
    needs_driver = needs_driver || library == kDriver;
  }
  if (version != 0) return {version, needs_driver};
  if (elf.has_section(".nv_fatbin") || !elf.functions_containing("__cudaRegisterFatBinary").empty())
    return {static_runtime_version(program, elf), needs_driver};
  // The CUDA code may be in a library of the program's own.
  const fs::path listing = scratch / "libraries.txt";
  run_command({{"ldd", program}, {}, Command::Output::kToFile, listing});
  version = runtime_version_in(read_file(listing));
  if (version != 0 || needs_driver) return {version, needs_driver};
  throw InputError(
      fmt::format("{} does not use the CUDA runtime or driver; if it loads or starts code that "
                  "does, use warpsim exec -- {}",
                  program.string(), program.string()));
}

}  // namespace

Command command_for(const fs::path& executable, const std::vector<std::string>& arguments,
                    const fs::path& run_folder) {
  const fs::path program = executable.has_parent_path() ? executable : "." / executable;
  refuse_other_command(executable);
  const Linking linking = linking_of(program, run_folder);
  if (linking.major_version != 0 && linking.major_version != 12 && linking.major_version != 13) {
    throw UnsupportedError(fmt::format("{} was built with CUDA {}; only 12 and 13 are supported",
                                       program.string(), linking.major_version));
  }
  // Unlike a search path, preloading wins even over a run path built into the program.
  std::vector<std::string> preloaded;
  if (linking.major_version != 0)
    preloaded.push_back(fmt::format("{}{}", kRuntimePrefix, linking.major_version));
  if (linking.needs_driver) preloaded.emplace_back(kDriver);
  bool needs_nvidias = false;
  for (const std::string& library : ElfFile(program).needed_libraries()) {
    if (library.starts_with("libcublas") && fs::exists(installed_path("lib/warpsim") / library))
      preloaded.push_back(library);
    needs_nvidias = needs_nvidias || nvidia_library(library.c_str()) != nullptr;
  }
  Command command{
      {program}, simulated_environment(run_folder, preloaded), Command::Output::kInherit};
  if (needs_nvidias) stand_in_for_absent_libraries(program, run_folder, command.environment);
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return command;
}

}  // namespace warpsim
