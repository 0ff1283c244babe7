#pragma once

#include <array>
#include <bit>

#include "isa/lanes.h"
#include "warpsim/policy.h"

namespace warpsim {

/// The first warp of `ready` after `last`, going round.
inline uint32_t next_in_turn(WarpMask ready, uint32_t last) {
  const WarpMask later = ready & ~WarpMask{1} << last;
  return lowest(later != 0 ? later : ready);
}

/// Warps take turns. One whose operands are not ready loses its turn; one that finds its unit busy
/// keeps it, or warps that use another unit could pass it on every round.
class RoundRobin {
 public:
  uint32_t pick(WarpMask ready, WarpMask held_up) {
    // Whether a turn is owed is too hard for the host to predict, so both ways are worked out.
    const WarpMask owed = ready & owed_;
    const bool repays = owed != 0;
    uint32_t& last = last_[repays ? 1 : 0];
    const uint32_t next = next_in_turn(repays ? owed : ready, last);
    const WarpMask between = warp_bit((next - last - 1) % kMaxWarpsPerScheduler) - 1;
    const WarpMask passed = held_up & std::rotl(between, static_cast<int>(last + 1));
    owed_ = (owed_ & ~warp_bit(next)) | (passed & (static_cast<WarpMask>(repays) - 1));
    return last = next;
  }

 private:
  WarpMask owed_ = 0;
  /// The last to take its turn, and the last to take one that it was owed.
  std::array<uint32_t, 2> last_{kMaxWarpsPerScheduler - 1, kMaxWarpsPerScheduler - 1};
};

}  // namespace warpsim
