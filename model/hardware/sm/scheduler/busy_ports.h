#pragma once

#include <algorithm>
#include <array>

#include "hardware/sm/units/unit_table.h"
#include "isa/lanes.h"

namespace warpsim {

/// When each of a scheduler's ports is free, and which are busy in the present cycle.
///
/// Most holds last a few cycles. Those go in a shift register with a mask for each cycle to come,
/// so that moving on looks at no port.
class BusyPorts {
 public:
  /// `cycle` never goes back.
  void advance_to(Cycle cycle) {
    ahead_ = ahead_ >> std::min(cycle - now_, kReach) * kPortCount;
    now_ = cycle;
    if (cycle >= first_long_end_) end_long_holds();
  }
  [[nodiscard]] PortMask busy() const { return (low_word(ahead_) & kEveryPort) | long_; }

  /// From when the first of some ports is free.
  [[nodiscard]] Cycle free_cycle(PortMask ports) const {
    Cycle first = kNever;
    for (const uint32_t port : Bits(ports)) first = std::min(first, free_cycles_[port]);
    return first;
  }

  /// For a port that is free. `end` may be kNever.
  void hold(uint32_t port, Cycle end) {
    free_cycles_[port] = end;
    if (end - now_ <= kReach) [[likely]] {
      ahead_ |= kFirstCycles[end - now_] << port;
    } else if (end > now_) {
      long_ |= 1U << port;
      first_long_end_ = std::min(first_long_end_, end);
    }
  }
  /// The same for one that may be held already.
  void set_free_cycle(uint32_t port, Cycle end) {
    ahead_ &= ~(kFirstCycles[kReach] << port);
    long_ &= ~(1U << port);
    hold(port, end);
  }

 private:
  static constexpr Cycle kReach = 63 / kPortCount;
  static constexpr PortMask kEveryPort = (1U << kPortCount) - 1;
  /// Port 0 in each of so many cycles.
  static constexpr auto kFirstCycles = [] {
    std::array<uint64_t, kReach + 1> table{};
    for (size_t count = 1; count <= kReach; ++count)
      table[count] = table[count - 1] << kPortCount | 1;
    return table;
  }();

  void end_long_holds() {
    first_long_end_ = kNever;
    for (const uint32_t port : Bits(long_)) {
      if (free_cycles_[port] <= now_) {
        long_ &= ~(1U << port);
      } else {
        first_long_end_ = std::min(first_long_end_, free_cycles_[port]);
      }
    }
  }

  Cycle now_ = 0;
  uint64_t ahead_ = 0;
  /// Those that are held beyond its reach, and a cycle before which none of them is free.
  PortMask long_ = 0;
  Cycle first_long_end_ = kNever;
  std::array<Cycle, kPortCount> free_cycles_{};
};

}  // namespace warpsim
