#include "toolchain/invocation.h"

#include <fmt/format.h>

#include "support/error.h"
#include "system/process.h"

namespace warpsim {

std::string whole_architecture(uint32_t architecture) {
  return fmt::format("{}{}", architecture, architecture == 90 ? "a" : "");
}

Arguments operator+(Arguments first, const Arguments& second) {
  first += second;
  return first;
}

Arguments& operator+=(Arguments& first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool is_cuda(const std::filesystem::path& source) { return source.extension() == ".cu"; }

std::filesystem::path header_folder() { return installed_path("share/warpsim/include"); }

Arguments preprocessor_flags(const CompileOptions& options) {
  Arguments flags;
  for (const std::string& define : options.defines) flags.push_back("-D" + define);
  for (const std::string& folder : options.include_folders) flags.push_back("-I" + folder);
  return flags;
}

void run_compiler(const Arguments& arguments, const std::string& what) {
  if (run_command({arguments}).code != 0) {
    throw InputError(fmt::format("{} could not build {}",
                                 std::filesystem::path(arguments[0]).filename().string(), what));
  }
}

}  // namespace warpsim
