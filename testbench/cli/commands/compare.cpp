#include "cli/commands/compare.h"

#include <fmt/format.h>

#include "sweep/results/comparison.h"

namespace warpsim::cli {

int print_comparison(const std::string& file_a, const std::string& file_b, bool with_unchanged) {
  const sweep::Json a = sweep::read_statistics(file_a);
  const sweep::Json b = sweep::read_statistics(file_b);
  fmt::print("A: {}\nB: {}\n\n{}", file_a, file_b, sweep::compare(a, b, with_unchanged));
  return 0;
}

}  // namespace warpsim::cli
