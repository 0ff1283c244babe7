#pragma once

#include "config/gpu_config.h"
#include "hardware/sm/scheduler/operand_delays.h"
#include "hardware/sm/scheduler/register_port.h"
#include "hardware/sm/scheduler/unit_ports.h"
#include "support/pool.h"

namespace warpsim {

/// Takes a scheduler's instructions from the register file to their units, and their results back.
class IssuePath {
 public:
  /// `number` is the scheduler's among all of the chip's.
  IssuePath(InitiatorSocket<RegisterAccess>& registers, const std::vector<uint32_t>& unit_sockets,
            WarpHome& home, const GpuConfig& config, uint32_t number, Probe& probe);

  void start(WarpState& state);

  /// Issues the warp's next instruction, whose unit must be free. With kFaulted, the home has the
  /// fault.
  Warp::Status issue(WarpState& state, const Instruction& instruction, Cycle cycle);
  /// Nothing about the warp's next instruction needs more than issue_plain does.
  [[nodiscard]] bool is_plain(const WarpState& state) const {
    return state.next->record.plain && state.warp.goes_straight_on() && !delays.any() &&
           probe_.observer == nullptr;
  }
  /// What is left of `issue` for such a one, given DMI and ports that are single. False if the warp
  /// has faulted.
  bool issue_plain(WarpState& state, const Instruction& instruction, Cycle cycle);
  /// For a unit's BEGIN_RESP. The payload is spent afterwards.
  void take_late_result(Execution& execution, WarpState& state);

  /// Whether what the warp's scoreboard says of the instruction rests on a forecast.
  [[nodiscard]] bool unconfirmed(const WarpState& state, const Instruction& instruction) const {
    return has_had_forecasts_ && state.forecasts.bear_on(instruction);
  }

  /// The warp's next wait for this cause is another instruction's doing.
  void blame(WarpState& state, Blame blame) {
    state.blame = blame;
    blaming |= state.bit();
  }
  /// Of the instruction to which the warp's present wait is charged.
  [[nodiscard]] uint32_t pc_to_blame(const WarpState& state) const {
    const bool other = (blaming & state.bit()) != 0 && state.wait.cause() == state.blame.cause;
    return other ? state.blame.pc : state.warp.pc();
  }
  /// For when that wait is over. A barrier's may come later, after other paths or instructions.
  void settle_blame(const WarpState& state) {
    if (state.blame.cause != Stall::kBarrier || state.wait.cause() == Stall::kBarrier)
      blaming &= ~state.bit();
  }

  /// Once a warp has started.
  [[nodiscard]] const Flight& spare_flight() const { return *spare_; }

  WarpMask blaming = 0;
  UnitPorts ports;
  OperandDelays delays;
  /// For event::Issued, while an observer watches.
  Stall held_by{};

 private:
  Flight& prepare(const WarpState& state, const Instruction& instruction, Cycle cycle);
  Warp::Status step(Flight& flight, WarpState& state, Cycle cycle);
  static void count(const Flight& flight, const WarpState& state, LaneMask on_path);
  void note_imposed_wait(const Flight& flight, WarpState& state);
  [[gnu::noinline]] void note_hold_up(const Flight& flight, bool completed);
  [[gnu::noinline]] Warp::Status take_fault(Flight& flight);
  [[gnu::noinline]] tlm::tlm_sync_enum send_with_load_store(Flight& flight, WarpState& state,
                                                            uint32_t lanes);
  void load_operand(Flight& flight, WarpState& state, Row& loaded);
  tlm::tlm_sync_enum call_unit(Execution& execution, uint32_t socket);
  tlm::tlm_sync_enum send(Execution& execution, uint32_t socket);
  [[gnu::noinline]] static void follow_groups(const Execution& execution, WarpState& state,
                                              bool completed, Cycle cycle);
  [[gnu::noinline]] static void end_in_group(const Execution& execution, WarpState& state);
  [[gnu::noinline, gnu::flatten]] void keep_in_flight(Flight& flight, WarpState& state);
  static void note_result(const Execution& execution, WarpState& state, Cycle cycle);
  [[gnu::noinline]] void write_back(const Execution& execution, const WarpState& state);
  void tell_of_result(const Execution& execution) const;

  const Probe& probe_;
  WarpHome& home_;
  RegisterPort registers_;
  Pool<Flight> flights_;
  /// For the next instruction. It is replaced only when a unit keeps it.
  Flight* spare_ = nullptr;
  /// Ids go up by the chip's number of schedulers, so that each scheduler has its own.
  uint64_t last_id_;
  uint32_t id_step_;
  /// What it costs to turn from one path of a diverged warp to another.
  uint32_t path_change_cycles_;
  bool has_had_forecasts_ = false;

  uint64_t divergent_branches_ = 0;
};

}  // namespace warpsim
