#pragma once

#include <algorithm>
#include <bit>

#include "isa/lanes.h"
#include "probe/counters.h"
#include "support/divisor.h"
#include "support/either.h"
#include "support/units.h"

namespace warpsim {

/// Books time on a link or array that moves so much a cycle.
///
/// If that rate is a power of two it is the width, and a transfer takes whole cycles. Any other
/// stands for a wider path on a slower clock, and a transfer takes just its share.
class Pacer {
 public:
  /// With several `ports`, that many narrow transfers can share a cycle.
  explicit Pacer(uint32_t per_cycle, uint32_t ports = 1)
      : per_cycle_(per_cycle),
        beat_(std::has_single_bit(per_cycle) ? std::max(per_cycle / std::bit_ceil(ports), 1U) : 1),
        beat_shift_(lowest(beat_)) {}

  /// The first cycle that has room left.
  [[nodiscard]] Cycle free_cycle() const { return free_cycle_; }

  /// It must stay where it is from then on.
  void meter_as(Resource resource, Counters& counters) {
    counters.meter(resource, booked_, static_cast<double>(per_cycle_.value()));
  }

  /// Returns the cycle in which the transfer starts: `cycle`, or later.
  Cycle book(Cycle cycle, uint32_t amount) {
    const uint32_t taken = (std::max(amount, 1U) + beat_ - 1) & ~(beat_ - 1);
    booked_ += taken;
    if (beat_ == per_cycle_.value()) {
      const Cycle start = std::max(cycle, free_cycle_);
      free_cycle_ = start + (taken >> beat_shift_);
      return start;
    }
    hold_until(cycle);
    const Cycle start = free_cycle_;
    used_ += taken;
    const uint64_t whole_cycles = used_ / per_cycle_;
    free_cycle_ += whole_cycles;
    used_ -= static_cast<uint32_t>(whole_cycles * per_cycle_.value());
    return start;
  }

  void hold_until(Cycle cycle) {
    if (cycle > free_cycle_) restart(cycle);
  }

  /// Forgets what was booked.
  void restart(Cycle cycle) {
    free_cycle_ = cycle;
    used_ = 0;
  }

 private:
  Cycle free_cycle_ = 0;
  uint64_t booked_ = 0;
  Divisor per_cycle_;
  uint32_t beat_;
  uint32_t beat_shift_;
  /// Of that cycle.
  uint32_t used_ = 0;
};

/// Books turns at something that takes so many requests a cycle.
class Turns {
 public:
  explicit Turns(uint32_t per_cycle) : per_cycle_(per_cycle) {}

  /// The first cycle that has a turn left.
  [[nodiscard]] Cycle free_cycle() const { return free_cycle_; }

  /// Returns the cycle of the turn: `cycle`, or later.
  Cycle take(Cycle cycle) {
    const Cycle start = std::max(cycle, free_cycle_);
    if (per_cycle_ == 1) {
      free_cycle_ = start + 1;
      return start;
    }
    const uint32_t taken = either(start == free_cycle_, taken_, 0U) + 1;
    free_cycle_ = start + (taken == per_cycle_ ? 1 : 0);
    taken_ = either(taken == per_cycle_, 0U, taken);
    return start;
  }

 private:
  Cycle free_cycle_ = 0;
  uint32_t per_cycle_;
  /// Of that cycle.
  uint32_t taken_ = 0;
};

}  // namespace warpsim
