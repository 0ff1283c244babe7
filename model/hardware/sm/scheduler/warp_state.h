#pragma once

#include "execution/warp.h"
#include "hardware/engine/host_cache.h"
#include "hardware/sm/scheduler/scoreboard.h"
#include "warpsim/policy.h"

namespace warpsim {

/// A warp as its scheduler holds it.
struct alignas(kHostLineBytes) WarpState {
  WarpState(WarpHome& home, uint8_t index) : bit(warp_bit(index)), index(index), warp(home) {}

  /// For a branch, barrier or fence, which may complete late.
  void await_control(Wait control) { (pending = control_ = control).include(fetch_); }
  /// For its line of code.
  void await_fetch(Wait fetch) { (pending = fetch_ = fetch).include(control_); }
  [[nodiscard]] Cycle control_cycle() const { return control_.cycle(); }

  /// The instruction that it has been scheduled for.
  const Instruction* next = nullptr;
  /// What that waits for, other than its registers.
  Wait gate;
  /// The later of `control_` and `fetch_`.
  Wait pending;
  /// All of that together, and the slot in which it is over.
  Wait wait;
  Cycle ready_cycle = 0;
  /// Null unless the register file has granted DMI.
  Row* registers = nullptr;
  const Row* uniforms = nullptr;
  /// Since its scheduler last added them up.
  IssueCounts issued;
  WarpMask bit;
  /// The line of code that it holds or has asked for.
  uint32_t line = kNoPc;
  /// Results without a forecast, which it must have before it retires.
  uint32_t in_flight = 0;
  Scoreboard scoreboard;
  /// Instructions with a lower id belong to a warp that had this slot before.
  uint64_t first_id = 0;
  uint8_t index;
  SchedulingPolicy::LongWait long_wait{};
  bool ended = false;
  Warp warp;

 private:
  Wait control_;
  Wait fetch_;
};

}  // namespace warpsim
