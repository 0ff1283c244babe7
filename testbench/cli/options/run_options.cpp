#include "cli/options/run_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "hardware/sm/scheduler/policy.h"

namespace warpsim::cli {

GpuConfig GpuOptions::load() const {
  std::vector<std::string> all = settings;
  std::vector<std::string> by_kernel;
  for (const std::string& count : registers) {
    if (count.find('=') == std::string::npos) {
      all.push_back("compiler.registers=" + count);
    } else {
      by_kernel.push_back(count);
    }
  }
  if (!by_kernel.empty())
    all.push_back(fmt::format("compiler.kernel_registers={}", fmt::join(by_kernel, ", ")));
  return load_config(gpu, all, relax, check_policy);
}

}  // namespace warpsim::cli
