#include "cli/commands/config.h"

#include <fmt/format.h>

namespace warpsim::cli {

int print_config(const GpuOptions& options) {
  fmt::print("{}", to_toml(options.load()));
  return 0;
}

}  // namespace warpsim::cli
