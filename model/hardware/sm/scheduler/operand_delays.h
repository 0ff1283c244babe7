#pragma once

#include <algorithm>
#include <vector>

#include "hardware/sm/scheduler/issue_slots.h"
#include "hardware/sm/units/unit_table.h"

namespace warpsim {

/// The instructions whose operands came late from the register file, for as long as a slot may yet
/// be idle for that reason.
class OperandDelays {
 public:
  /// A cycle that is not known is 0.
  struct Delay {
    uint32_t warp = 0;
    uint32_t port = 0;
    Cycle cycles = 0;
    Cycle free_cycle = 0;
    Cycle result_cycle = 0;
  };

  void add(const Delay& delay) { delays_.push_back(delay); }
  [[nodiscard]] bool any() const { return !delays_.empty(); }
  /// For when all slots before this one have been charged.
  void forget_before(Cycle slot) {
    std::erase_if(delays_, [slot](const Delay& delay) {
      return std::max(delay.free_cycle, delay.result_cycle) <= slot;
    });
  }

  // Each of these is given the slot in which a wait ends, and says when it would have otherwise.
  [[nodiscard]] Cycle without_for_result(uint32_t warp, Cycle slot, SlotGrid grid) const {
    return without(slot, grid, &Delay::result_cycle,
                   [warp](const Delay& delay) { return delay.warp == warp; });
  }
  [[nodiscard]] Cycle without_for_ports(PortMask ports, Cycle slot, SlotGrid grid) const {
    return without(slot, grid, &Delay::free_cycle,
                   [ports](const Delay& delay) { return (ports >> delay.port & 1) != 0; });
  }

 private:
  template <class Bears>
  [[nodiscard]] Cycle without(Cycle slot, SlotGrid grid, Cycle Delay::*end, Bears bears) const {
    for (const Delay& delay : delays_) {
      if (delay.*end != 0 && bears(delay) && grid.first_from(delay.*end) == slot)
        return grid.first_from(delay.*end - delay.cycles);
    }
    return slot;
  }

  std::vector<Delay> delays_;
};

}  // namespace warpsim
