#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "hardware/engine/clock_domain.h"
#include "hardware/protocol/memory_request.h"
#include "support/pool.h"

namespace warpsim {

/// Word that a request has left the interconnect, so that its source may send another.
struct Credit {
  Cycle cycle = 0;
  MemoryRequest* spent = nullptr;
};

/// Those of one source. How early a credit is heard of depends on the look-ahead, so none is used
/// before its cycle.
class Credits {
 public:
  /// Spent requests go back to `requests`.
  Credits(Clocked& owner, Pool<MemoryRequest>& requests, uint32_t count)
      : owner_(owner), requests_(requests), at_hand_(count) {}

  /// If there is none, the owner is woken when the next returns.
  bool take(Cycle now) {
    if (at_hand_ == 0 && next_cycle_ <= now) collect(now);
    awaited_ = at_hand_ == 0;
    if (awaited_) {
      owner_.wake_at(next_cycle_);
      return false;
    }
    --at_hand_;
    return true;
  }

  // For a Link.
  void post(const Credit& credit, uint32_t /*rank*/) {
    requests_.give_back(*credit.spent);
    returning_.push_back(credit.cycle);
    latest_first_ = false;
    next_cycle_ = std::min(next_cycle_, credit.cycle);
    if (awaited_) owner_.wake_at(credit.cycle);
  }
  [[nodiscard]] const ClockDomain& domain() const { return owner_.domain(); }

  /// When the next returns, as far as that is known.
  [[nodiscard]] Cycle next_cycle() const { return next_cycle_; }

 private:
  /// Most sources seldom run out, so only now does the order of their credits matter.
  [[gnu::noinline]] void collect(Cycle now) {
    const size_t before = returning_.size();
    if (!std::exchange(latest_first_, true)) {
      std::erase_if(returning_, [now](Cycle cycle) { return cycle <= now; });
      std::ranges::sort(returning_, std::greater<>());
    }
    while (!returning_.empty() && returning_.back() <= now) returning_.pop_back();
    at_hand_ = low_word(before - returning_.size());
    next_cycle_ = returning_.empty() ? kNever : returning_.back();
  }

  Clocked& owner_;
  Pool<MemoryRequest>& requests_;
  uint32_t at_hand_;
  bool awaited_ = false;
  bool latest_first_ = true;
  Cycle next_cycle_ = kNever;
  std::vector<Cycle> returning_;
};

}  // namespace warpsim
