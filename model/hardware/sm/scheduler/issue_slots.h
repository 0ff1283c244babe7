#pragma once

#include <array>
#include <utility>

#include "hardware/sm/scheduler/warp_state.h"
#include "probe/probe.h"

namespace warpsim {

/// The cycles in which a scheduler may issue.
class SlotGrid {
 public:
  /// `interval_cycles` is a power of two.
  SlotGrid(Cycle origin, uint32_t interval_cycles) : origin_(origin), mask_(interval_cycles - 1) {}

  [[nodiscard]] Cycle interval() const { return mask_ + 1; }
  [[nodiscard]] Cycle first_from(Cycle cycle) const { return cycle + ((origin_ - cycle) & mask_); }
  /// The same for a cycle that may be kNever.
  [[nodiscard]] Cycle first_from_any(Cycle cycle) const {
    return std::max(cycle, first_from(cycle));
  }
  [[nodiscard]] bool has(Cycle cycle) const { return ((origin_ - cycle) & mask_) == 0; }

 private:
  Cycle origin_;
  Cycle mask_;
};

/// A scheduler's issue slots, each named by its cycle, and what each unused one is charged to.
class IssueSlots {
 public:
  IssueSlots(uint32_t interval_cycles, Probe& probe) : grid(0, interval_cycles), probe_(probe) {
    for (size_t i = 0; i < kStalls.size(); ++i)
      add_stall_counter(probe.counters, static_cast<Stall>(i), stalls_[i]);
  }

  void open(Cycle cycle) {
    grid = {cycle, low_word(grid.interval())};
    unvisited_ = unspent_ = cycle;
  }
  /// Adds to the counters what has been charged.
  void count() {
    for (size_t i = 0; i < kStalls.size(); ++i)
      stalls_[i] += std::exchange(idle_cycles_[i], 0) >> lowest(grid.interval());
  }

  /// False if the cycle is no slot, or has been visited: each is decided once, used or not.
  [[nodiscard]] bool is_open(Cycle cycle) const { return cycle >= unvisited_ && grid.has(cycle); }
  void visit(Cycle cycle) { unvisited_ = cycle + 1; }

  /// Charges the slots before `end` that are still unspent.
  void charge_until(Cycle end, Stall cause) {
    end = std::max(end, unspent_);
    idle_cycles_[static_cast<size_t>(cause)] += end - std::exchange(unspent_, end);
  }
  /// The same, and tells any observer that they were idle for the sake of this warp.
  void charge_until(Cycle end, Stall cause, const WarpState& state) {
    if (end <= unspent_) return;
    probe_.tell([&] {
      return event::IdleSlots{state.warp.id(), cause, state.warp.pc(), unspent_, end};
    });
    charge_until(end, cause);
  }
  /// Those before `ready` to its cause, and the rest before `slot` to `busy`.
  void charge_both(Wait ready, Cycle slot, Stall busy) {
    charge_until(ready.cycle(), ready.cause());
    idle_cycles_[static_cast<size_t>(busy)] += slot - unspent_;
  }
  void use(Cycle cycle) { unspent_ = cycle + grid.interval(); }

  SlotGrid grid;

 private:
  /// Every slot before it has been used or charged.
  Cycle unspent_ = 0;
  Cycle unvisited_ = 0;
  std::array<Cycle, kStalls.size()> idle_cycles_{};
  const Probe& probe_;
  std::array<uint64_t, kStalls.size()> stalls_{};
};

}  // namespace warpsim
