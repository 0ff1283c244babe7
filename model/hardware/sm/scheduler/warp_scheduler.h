#pragma once

#include <list>
#include <vector>

#include "config/gpu_config.h"
#include "hardware/engine/clock_domain.h"
#include "hardware/sm/scheduler/instruction_fetch.h"
#include "hardware/sm/scheduler/issue_path.h"
#include "hardware/sm/scheduler/issue_slots.h"
#include "hardware/sm/scheduler/ready_waits.h"
#include "hardware/sm/scheduler/timing_wheel.h"
#include "hardware/sm/scheduler/warp_choice.h"
#include "hardware/sm/scheduler/warp_foresight.h"

namespace warpsim {

/// Holds the warps in every n-th slot of its SM. In each issue slot it issues from one of them: an
/// instruction, and up to sm.issue_width if those that follow are independent of it and find their
/// units free. It sleeps until a warp or unit that it waits for is due.
class WarpScheduler final : public sc_core::sc_module,
                            private Clocked,
                            private Target<WarpMessage>,
                            private Initiator<RegisterAccess>,
                            private Initiator<Execution> {
 public:
  TargetSocket<WarpMessage> blocks{"blocks"};
  InitiatorSocket<RegisterAccess> registers{"registers"};
  InitiatorSocket<LineLookup> instructions{"instructions"};
  /// To the unit of each Port in turn, and then to any more SP groups.
  CommonInitiatorSocket<Execution> units{"units"};

  /// `unit_sockets` has its own number among the peers of each of those, or UnitPorts::kAbsent.
  /// To the instruction cache it is number `index`. `config` must outlive it.
  WarpScheduler(const sc_core::sc_module_name& name, ClockDomain& domain, uint32_t sm,
                uint32_t index, const GpuConfig& config, const std::vector<uint32_t>& unit_sockets);

  /// For when its SM has been idle. Issue slots count from `cycle`.
  void open(Cycle cycle);
  /// Brings its counters up to `cycle`, and adds what was issued since the last call.
  void count(Cycle cycle, IssueCountsByGrid& issued);
  void halt();
  /// The same while warps are left.
  void abort();
  /// Null unless its policy wants to hear of L1.
  [[nodiscard]] CacheListener* cache_listener() const { return choice_.part(); }

  [[nodiscard]] const Activity& activity() const { return home_.activity; }
  /// Something elsewhere may have ended its warps' waits.
  void note_outside_event() { ++home_.activity.events; }
  /// None of its warps can get anywhere unless another does something.
  [[nodiscard]] bool livelocked() const;
  void list_stuck_lanes(const Launch& launch, uint32_t slot, std::vector<StuckLanes>& list) const;

 private:
  using LongWait = SchedulingPolicy::LongWait;

  void end_of_elaboration() override;
  tlm::tlm_sync_enum nb_transport_fw(WarpMessage& message, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_bw(Execution& execution, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  tlm::tlm_sync_enum nb_transport_bw(RegisterAccess& access, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  /// A grant lasts until its slot is cleared.
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}
  Cycle tick(Cycle cycle) override;

  void start_warp(WarpState& state, const WarpId& id, Cycle cycle);
  void hold_all(UnitPorts::Holder holder, Cycle until);
  GridShare& share_of(const Launch& launch);
  Cycle next_busy_slot(Cycle earliest);
  [[gnu::noinline]] Cycle tick_between_slots(Cycle cycle);
  void find_candidates(Cycle slot);
  [[nodiscard, gnu::noinline]] WarpMask without_stand_ins(WarpMask candidates, Cycle cycle) const;
  void take_slot(WarpState& state, WarpMask bit, Cycle cycle);
  void issue_plain(WarpState& state, WarpMask bit, Cycle cycle);
  [[gnu::noinline, gnu::flatten]] void issue_any(WarpState& state, Cycle cycle);
  bool issue(WarpState& state, const Instruction& instruction, Cycle cycle);
  [[gnu::noinline, gnu::flatten]] bool issue_followers(WarpState& state, Cycle cycle);
  [[nodiscard]] bool can_follow(const WarpState& state, const Instruction& before, Cycle cycle);
  [[gnu::noinline, gnu::flatten]] void charge_idle_slots(const WarpState& state, Cycle cycle);
  [[gnu::noinline]] void follow_status(WarpState& state, Warp::Status status, Cycle cycle);
  Cycle schedule(WarpState& state, Cycle now);
  [[gnu::noinline]] void block(WarpState& state, Wait wait);
  Cycle sleep(WarpState& state, WarpMask bit, Wait wait, Cycle now);
  [[gnu::noinline]] void tell_of_wait(const WarpState& state, Stall cause, Cycle end) const;
  [[gnu::noinline, gnu::flatten]] void reschedule(WarpState& state);
  [[gnu::noinline]] void fetch_line(WarpState& state);
  [[gnu::noinline]] void report_breach(Cycle cycle);
  void retire(const WarpState& state, Cycle cycle);
  void tell_probe(const WarpState& state, event::WarpChanged::Kind kind, Cycle cycle) const {
    probe_.tell([&] { return event::WarpChanged{state.warp.id(), kind, cycle}; });
  }
  void foresee_window(HostLines& lines);

  WarpHome home_;
  const Probe& probe_;
  bool running_ = false;
  /// It is watched, or its policy or the register file can hold warps back.
  bool in_detail_ = false;
  /// None of that is so, it has DMI, and a slot has one instruction and a port one socket.
  bool simple_ = false;
  uint32_t issue_width_;
  uint32_t warp_interval_cycles_;
  uint32_t guard_cycles_;
  std::vector<WarpState> warps_;
  WarpMask live_ = 0;
  /// Operands are ready; only a unit may be lacking.
  WarpMask ready_ = 0;
  /// Waiting for a result whose time is not yet known.
  WarpMask blocked_ = 0;
  /// Those that can issue, and the slot for which that is already known. News makes it kNever.
  WarpMask candidates_ = 0;
  Cycle planned_slot_ = kNever;
  uint64_t dual_issues_ = 0;
  BackwardPath<WarpMessage> blocks_{blocks};
  WarpForesight foresight_;
  WarpChoice choice_;
  InstructionFetch fetch_;
  IssuePath path_;
  TimingWheel wheel_;
  IssueSlots slots_;
  const GpuConfig& config_;
  std::list<GridShare> grids_;
  IssueCounts counted_;
  ReadyWaits ready_waits_;
};

}  // namespace warpsim
