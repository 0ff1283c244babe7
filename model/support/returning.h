#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "support/units.h"

namespace warpsim {

/// The cycles at which things that were lent come back, told in any order. Most lenders seldom run
/// out, so these are looked at only when one does.
class Returning {
 public:
  void add(Cycle cycle) {
    cycles_.push_back(cycle);
    latest_first_ = false;
    next_ = std::min(next_, cycle);
  }
  [[nodiscard]] Cycle next_cycle() const { return next_; }
  [[nodiscard]] const std::vector<Cycle>& cycles() const { return cycles_; }

  /// Takes out those that are back by `now`, and returns how many.
  uint32_t take(Cycle now) { return next_ <= now ? take_some(now) : 0; }

 private:
  [[gnu::noinline]] uint32_t take_some(Cycle now) {
    const size_t before = cycles_.size();
    if (!std::exchange(latest_first_, true)) {
      std::erase_if(cycles_, [now](Cycle cycle) { return cycle <= now; });
      std::ranges::sort(cycles_, std::greater<>());
    }
    while (!cycles_.empty() && cycles_.back() <= now) cycles_.pop_back();
    next_ = cycles_.empty() ? kNever : cycles_.back();
    return static_cast<uint32_t>(before - cycles_.size());
  }

  bool latest_first_ = true;
  Cycle next_ = kNever;
  std::vector<Cycle> cycles_;
};

}  // namespace warpsim
