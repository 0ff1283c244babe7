#pragma once

#include <bit>

#include "isa/lanes.h"
#include "warpsim/policy.h"

namespace warpsim {

/// The first warp of `ready` after `last`, going round.
inline uint32_t next_in_turn(WarpMask ready, uint32_t last) {
  return (lowest(std::rotr(ready, static_cast<int>(last + 1))) + last + 1) % kMaxWarpsPerScheduler;
}

/// Warps take turns. One whose operands are not ready loses its turn; one that finds its unit busy
/// keeps it, or warps that use another unit could pass it on every round.
class RoundRobin {
 public:
  uint32_t pick(WarpMask ready, WarpMask held_up) {
    if ((ready & owed_) != 0) {
      last_owed_ = next_in_turn(ready & owed_, last_owed_);
      owed_ &= ~warp_bit(last_owed_);
      return last_owed_;
    }
    const uint32_t next = next_in_turn(ready, last_);
    const WarpMask passed = warp_bit((next - last_ - 1) % kMaxWarpsPerScheduler) - 1;
    owed_ |= held_up & std::rotl(passed, static_cast<int>(last_ + 1));
    return last_ = next;
  }

 private:
  WarpMask owed_ = 0;
  uint32_t last_ = kMaxWarpsPerScheduler - 1;
  uint32_t last_owed_ = last_;
};

}  // namespace warpsim
