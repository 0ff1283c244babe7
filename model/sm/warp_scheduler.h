#pragma once

#include <array>
#include <memory>
#include <vector>

#include "config/gpu_config.h"
#include "probe/counters.h"
#include "protocol/clock.h"
#include "protocol/pool.h"
#include "protocol/sm_payloads.h"
#include "protocol/sockets.h"
#include "sm/policy.h"
#include "sm/scoreboard.h"

namespace warpsim {

/// Issues at most one instruction in each issue slot, from the warps in every n-th slot of its SM.
/// It sleeps until a warp or unit that it waits for is due.
class WarpScheduler final : public sc_core::sc_module,
                            private Clocked,
                            private Target<WarpMessage>,
                            private Initiator<Execution> {
 public:
  TargetSocket<WarpMessage> blocks{"blocks"};
  OneWaySocket<RegisterAccess> registers{"registers"};
  /// The SFU, the load/store unit, and then the lane groups that it may use.
  sc_core::sc_vector<InitiatorSocket<Execution>> units;
  static constexpr uint32_t kSfuPort = 0;
  static constexpr uint32_t kLoadStorePort = 1;
  static constexpr uint32_t kFirstLanePort = 2;

  /// `unit_sockets` has, for each of `units`, the number of the unit's socket that it is bound to.
  WarpScheduler(const sc_core::sc_module_name& name, ClockDomain& domain, const SmConfig& config,
                const std::vector<uint32_t>& unit_sockets, Counters& counters);

  /// Issue slots count from `cycle`.
  void open_launch(Cycle cycle);
  /// Charges the slots that were left before `cycle`.
  void close_launch(Cycle cycle);
  void halt() { halted_ = true; }
  /// What last held up a warp of this scheduler.
  [[nodiscard]] Stall stall_of(const Warp& warp) const {
    return warps_[index_of(warp)].wait.cause();
  }

 private:
  struct Port {
    tlm::tlm_fw_transport_if<Protocol<Execution>>* unit = nullptr;
    uint32_t socket = 0;
    uint64_t free_slot = 0;
  };

  struct WarpState {
    Warp* warp = nullptr;
    Scoreboard scoreboard;
    /// What the next instruction waits for, other than its registers.
    Wait gate;
    /// The same for a branch, barrier or fence, which may complete late.
    Wait control;
    /// All of that together.
    Wait wait;
    uint32_t in_flight = 0;
    bool ended = false;
  };

  void end_of_elaboration() override;
  tlm::tlm_sync_enum nb_transport_fw(WarpMessage& message, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_bw(Execution& execution, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  Cycle tick(Cycle cycle) override;

  void start_warp(Warp& warp, Cycle cycle);
  uint32_t choose(WarpMask candidates, uint64_t slot);
  void issue(uint32_t index, uint64_t slot, Cycle cycle);
  void dispatch(Execution& execution, WarpState& state);
  void record_result(const Execution& execution, WarpState& state, Cycle cycle);
  void follow_status(uint32_t index, Warp::Status status, Cycle cycle);
  uint64_t schedule(uint32_t index);
  void set_long_wait(uint32_t index, bool waiting);
  void charge_idle_slots(const WarpState& state, Unit unit, uint64_t slot);
  void free_port(uint32_t port, Cycle cycle);
  void tell_block(WarpMessage message);
  [[nodiscard]] uint64_t next_busy_slot() const;

  [[nodiscard]] uint32_t index_of(const Warp& warp) const {
    return warp.place().slot / config_.schedulers;
  }
  /// The first issue slot at or after a cycle. The launch's first is 1.
  [[nodiscard]] uint64_t slot_at(Cycle cycle) const {
    return (cycle - origin_ + config_.issue_interval_cycles - 1) >> slot_shift_;
  }
  [[nodiscard]] Cycle cycle_of(uint64_t slot) const {
    return slot == kNever ? kNever : origin_ + (slot << slot_shift_);
  }

  SmConfig config_;
  uint32_t slot_shift_;
  Cycle origin_ = 0;
  /// Every slot before it has been used or charged.
  uint64_t next_slot_ = 0;
  bool halted_ = true;

  std::vector<Port> ports_;
  /// By Unit: its port that is free first.
  std::array<Port*, kUnitCount> best_ports_{};
  std::vector<WarpState> warps_;
  std::unique_ptr<SchedulingPolicy> policy_;
  TimingWheel wheel_;
  WarpMask live_ = 0;
  /// Operands are ready; only a unit may be lacking.
  WarpMask ready_ = 0;
  /// Waiting for a result whose time is not yet known.
  WarpMask blocked_ = 0;
  WarpMask in_long_wait_ = 0;
  /// Ready without issuing since the last check of fairness, and since the one before.
  WarpMask passed_over_ = 0;
  WarpMask overdue_ = 0;
  uint64_t next_fairness_slot_ = 0;
  /// By Unit: the warps whose next instruction needs it.
  std::array<WarpMask, kUnitCount> wanting_{};
  Pool<Execution> executions_;

  uint64_t warp_instructions_ = 0;
  uint64_t thread_instructions_ = 0;
  uint64_t divergent_branches_ = 0;
  std::array<uint64_t, kStalls.size()> stalls_{};
};

}  // namespace warpsim
