#include "trace/untimed_calls.h"

#include <fmt/format.h>

namespace warpsim {

std::string describe_untimed_calls(const UntimedCalls& calls) {
  uint64_t total = 0;
  std::string counts;
  for (const auto& [name, count] : calls) {
    total += count;
    counts += fmt::format("{}{} {}", counts.empty() ? "" : ", ", count, name);
  }
  return fmt::format("{} cuBLAS call{}, which took no simulated time ({})", total,
                     total == 1 ? "" : "s", counts);
}

}  // namespace warpsim
