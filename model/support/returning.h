#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "support/either.h"
#include "support/units.h"

namespace warpsim {

/// The cycles at which things that were lent come back, told in any order. Most lenders seldom run
/// out, so these are looked at only when one does.
class Returning {
 public:
  void add(Cycle cycle) {
    cycles_.push_back(cycle);
    next_ = std::min(next_, cycle);
  }
  [[nodiscard]] Cycle next_cycle() const { return next_; }
  [[nodiscard]] const std::vector<Cycle>& cycles() const { return cycles_; }

  /// Takes out those that are back by `now`, and returns how many.
  uint32_t take(Cycle now) { return next_ <= now ? take_some(now) : 0; }

 private:
  [[gnu::noinline]] uint32_t take_some(Cycle now) {
    size_t kept = 0;
    Cycle next = kNever;
    for (const Cycle cycle : cycles_) {
      cycles_[kept] = cycle;
      kept += cycle > now ? 1 : 0;
      next = std::min(next, either(cycle > now, cycle, kNever));
    }
    next_ = next;
    const auto taken = static_cast<uint32_t>(cycles_.size() - kept);
    cycles_.resize(kept);
    return taken;
  }

  Cycle next_ = kNever;
  std::vector<Cycle> cycles_;
};

}  // namespace warpsim
