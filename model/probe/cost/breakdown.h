#pragma once

#include <string_view>
#include <vector>

namespace warpsim {

/// A cost, and where it comes from. Every chip has the same parts, in the same order.
template <class Amount>
struct Breakdown {
  struct Part {
    std::string_view name;
    Amount amount;
  };
  std::vector<Part> parts;

  [[nodiscard]] Amount total() const {
    Amount sum = 0;
    for (const Part& part : parts) sum += part.amount;
    return sum;
  }
};

}  // namespace warpsim
