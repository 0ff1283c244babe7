#pragma once

#include "hardware/engine/clock_domain.h"
#include "hardware/protocol/memory_request.h"
#include "support/pool.h"
#include "support/returning.h"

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
    if (at_hand_ == 0) at_hand_ = returning_.take(now);
    awaited_ = at_hand_ == 0;
    if (awaited_) {
      owner_.wake_at(next_cycle());
      return false;
    }
    --at_hand_;
    return true;
  }

  // For a Link.
  void post(const Credit& credit, uint32_t /*rank*/) {
    requests_.give_back(*credit.spent);
    returning_.add(credit.cycle);
    if (awaited_) owner_.wake_at(credit.cycle);
  }
  [[nodiscard]] const ClockDomain& domain() const { return owner_.domain(); }

  /// When the next returns, as far as that is known.
  [[nodiscard]] Cycle next_cycle() const { return returning_.next_cycle(); }

 private:
  Clocked& owner_;
  Pool<MemoryRequest>& requests_;
  uint32_t at_hand_;
  bool awaited_ = false;
  Returning returning_;
};

}  // namespace warpsim
