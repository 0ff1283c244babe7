#pragma once

#include <functional>

#include "hardware/protocol/sm_payloads.h"

namespace warpsim {

/// Decides when the TMA engine begins each copy, and over how many cycles it spreads its lines.
/// Memory may hold it up for longer.
class CopyPace {
 public:
  using Answer = std::function<void(Cycle first_cycle, Cycle cycles)>;

  explicit CopyPace(uint32_t latency_cycles) : latency_cycles_(latency_cycles) {}
  virtual ~CopyPace() = default;

  /// `cycles` is what the configured rates make of it. It answers once, now or later.
  virtual void ask(const Execution& execution, Cycle cycles, const Answer& answer) {
    answer(take_turn(execution.cycle, cycles) + latency_cycles_, cycles);
  }
  /// For a grid that is stopped. It gives every answer that is missing.
  virtual void abort() {}

 protected:
  Cycle take_turn(Cycle cycle, Cycle cycles) {
    free_cycle_ = std::max(free_cycle_, cycle) + cycles;
    return free_cycle_ - cycles;
  }

  uint32_t latency_cycles_;

 private:
  Cycle free_cycle_ = 0;
};

}  // namespace warpsim
