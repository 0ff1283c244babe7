#pragma once

#include <span>
#include <vector>

#include "execution/operands.h"
#include "hardware/protocol/sm_payloads.h"
#include "hardware/protocol/sockets.h"
#include "hardware/sm/scheduler/warp_state.h"

namespace warpsim {

/// An Execution, with the rows that it has if they are gathered or the register file grants no DMI.
struct Flight : Execution {
  std::vector<Row> rows;
};

/// A scheduler's side of the register protocol.
class RegisterPort {
 public:
  explicit RegisterPort(InitiatorSocket<RegisterAccess>& socket) : socket_(socket) {}

  /// Clears a new warp's registers, and asks for DMI to them.
  void start(WarpState& state);

  /// Binds the operands, narrows `lanes` to those whose guard holds, and moves `cycle` on to when
  /// the operands are there.
  void read(Flight& flight, const WarpState& state) {
    if (flight.instruction->record.gathered) [[unlikely]] {
      gather(flight, state);
      return;
    }
    if (state.registers == nullptr) [[unlikely]] {
      read_copies(flight, state.grid->uniforms);
      return;
    }
    bind_operands(*flight.instruction, state.registers, state.grid->uniforms, flight.operands);
    flight.lanes = enabled_lanes(*flight.instruction, state.registers, flight.lanes);
    send_read(flight);
  }
  /// The same in two steps, with DMI and for a usual instruction.
  static void bind_usual(Flight& flight, const Instruction& instruction, const WarpState& state) {
    bind_usual_operands(instruction.record, state.registers, state.grid->uniforms, flight.operands);
    flight.lanes = enabled_lanes(instruction, state.registers, flight.lanes);
  }
  void send_read(Flight& flight) {
    read_.warp_slot = flight.warp.slot;
    read_.instruction = flight.instruction;
    read_.cycle = flight.cycle;
    read_.id = flight.id;
    send(read_);
    flight.cycle = read_.cycle;
  }

  /// The register file's answer to the last read.
  RegisterAccess& last_read() { return read_; }

  /// For results that a unit has put in the destinations.
  void write_back(const Execution& execution, const WarpState& state) {
    if (state.registers == nullptr) [[unlikely]] {
      if (!execution.instruction->feeds_operand)
        write(execution, execution.operands.destinations[0]);
    } else if (execution.instruction->record.gathered) [[unlikely]] {
      scatter(execution, state.registers);
    }
  }
  [[gnu::noinline]] void write(const Execution& execution, Row* values);

  /// Valid until the next call.
  std::span<const Row> all_of(const Warp& warp);

 private:
  void send(RegisterAccess& access) {
    sc_core::sc_time delay;
    target_->b_transport(access, delay);
  }
  [[gnu::noinline]] void read_copies(Flight& flight, const Row* uniforms);
  Row* read_into(std::vector<Row>& rows, Flight& flight);
  [[gnu::noinline]] void gather(Flight& flight, const WarpState& state);
  [[gnu::noinline]] static void scatter(const Execution& execution, Row* registers);

  InitiatorSocket<RegisterAccess>& socket_;
  tlm::tlm_blocking_transport_if<RegisterAccess>* target_ = nullptr;
  RegisterAccess read_{RegisterAccess::Kind::kRead};
  /// What the register file last copied out, other than to a flight.
  std::vector<Row> copies_;
};

}  // namespace warpsim
