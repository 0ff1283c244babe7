#include "hardware/sm/scheduler/issue_path.h"

namespace warpsim {
namespace {

constexpr auto kLoadStoreSocket = static_cast<uint32_t>(Port::kLoadStore);

}  // namespace

IssuePath::IssuePath(InitiatorSocket<RegisterAccess>& registers,
                     const std::vector<uint32_t>& unit_sockets, WarpHome& home,
                     const GpuConfig& config, uint32_t number, Probe& probe)
    : ports(unit_sockets),
      probe_(probe),
      home_(home),
      registers_(registers),
      last_id_(number),
      id_step_(config.gpu.sms * config.sm.schedulers),
      path_change_cycles_(config.cost(CostClass::kBranch).latency_cycles) {
  home.registers_of = [this](const Warp& warp) { return registers_.all_of(warp); };
  probe.counters.add("issue.divergent_branches", divergent_branches_, "warp instructions",
                     "Branches that some active lanes took and others did not");
}

void IssuePath::start(WarpState& state) {
  if (spare_ == nullptr) spare_ = &flights_.take();
  state.first_id = last_id_ + id_step_;
  registers_.start(state);
  ports.expect(*state.warp.id().launch->program);
}

Flight& IssuePath::prepare(const WarpState& state, const Instruction& instruction, Cycle cycle) {
  Flight& flight = *spare_;
  flight.instruction = &instruction;
  flight.warp = state.warp.id();
  flight.pc = state.warp.pc();
  flight.lanes = state.warp.active();
  flight.id = last_id_ += id_step_;
  flight.cycle = cycle;
  flight.warp_index = state.index;
  flight.wait = Stall::kDependency;
  flight.forecast = false;
  return flight;
}

bool IssuePath::issue_plain(WarpState& state, const Instruction& instruction, Cycle cycle) {
  Flight& flight = prepare(state, instruction, cycle);
  RegisterPort::bind_usual(flight, instruction, state);
  count(flight, state, flight.lanes != 0 ? flight.lanes : state.warp.active());
  state.warp.go_straight_on();
  registers_.send_read(flight);
  const tlm::tlm_sync_enum answer = call_unit(flight, ports.port_for(route_of(instruction.unit)));
  if (answer == tlm::TLM_COMPLETED) [[likely]] {
    ports.hold(flight.port, flight.free_cycle);
    state.scoreboard.record_usual(instruction.record, {flight.result_cycle, flight.wait});
  } else {
    ports.hold(flight.port, answer == tlm::TLM_ACCEPTED ? kNever : flight.free_cycle);
    keep_in_flight(flight, state);
  }
  if (registers_.last_read().held_up) [[unlikely]]
    note_hold_up(flight, answer == tlm::TLM_COMPLETED);
  if (!flight.fault) return true;
  take_fault(flight);
  return false;
}

Warp::Status IssuePath::issue(WarpState& state, const Instruction& instruction, Cycle cycle) {
  Flight& flight = prepare(state, instruction, cycle);
  registers_.read(flight, state);
  const Warp::Status status = step(flight, state, cycle);
  const Route& route = route_of(instruction.unit);
  const uint32_t socket = ports.socket_for(route, cycle);
  const tlm::tlm_sync_enum answer = route.with_load_store || instruction.operand_load != kNoPc
                                        ? send_with_load_store(flight, state, socket)
                                        : send(flight, socket);
  if (registers_.last_read().held_up) [[unlikely]]
    note_hold_up(flight, answer == tlm::TLM_COMPLETED);
  if (answer == tlm::TLM_COMPLETED) {
    note_result(flight, state, flight.result_cycle);
    if (state.registers == nullptr || instruction.record.gathered || probe_.observer != nullptr)
        [[unlikely]]
      write_back(flight, state);
  } else {
    keep_in_flight(flight, state);
  }
  note_imposed_wait(flight, state);
  if (instruction.record.in_groups) [[unlikely]]
    follow_groups(flight, state, answer == tlm::TLM_COMPLETED, cycle);
  return flight.fault ? take_fault(flight) : status;
}

/// Moves the warp past the instruction.
Warp::Status IssuePath::step(Flight& flight, WarpState& state, Cycle cycle) {
  const Instruction& instruction = *flight.instruction;
  const LaneMask active = state.warp.active();
  if (instruction.operation.opcode == Opcode::kBranch)
    divergent_branches_ += flight.lanes != 0 && flight.lanes != active ? 1 : 0;
  const Warp::Status status = state.warp.step(instruction, flight.operands, flight.lanes, cycle);
  const bool whole_path = flight.lanes == 0 || is_control(instruction.operation.opcode);
  count(flight, state, whole_path ? active : flight.lanes);
  // A path that runs into its join hands over to another, which is a branch in all but name.
  if ((state.warp.active() & active) == 0 && status == Warp::Status::kRunning) [[unlikely]]
    state.gate.include({cycle + path_change_cycles_, Stall::kBranch});
  probe_.tell([&, active, cycle] {
    return event::Issued{flight.work(),      active, flight.lanes, cycle, state.wait.cycle(),
                         state.wait.cause(), held_by};
  });
  return status;
}

void IssuePath::count(const Flight& flight, const WarpState& state, LaneMask on_path) {
  GridShare& grid = *state.grid;
  IssueTally& tally = grid.instructions[flight.pc];
  grid.issued += {1, count_of(flight.lanes)};
  ++tally.executions;
  tally.lanes_off_path += count_of(~on_path);
}

/// These instructions are there to make the warp wait, so they bear the cost, and not the next.
void IssuePath::note_imposed_wait(const Flight& flight, WarpState& state) {
  const Operation& operation = flight.instruction->operation;
  switch (operation.opcode) {
    case Opcode::kBarrier:
    case Opcode::kTestPhase:
      return blame(state, {Stall::kBarrier, flight.pc});
    case Opcode::kFence:
      return blame(state, {Stall::kMemory, flight.pc});
    case Opcode::kSleep:
      return blame(state, {Stall::kSleep, flight.pc});
    case Opcode::kAwait: {
      const bool on_products = operation.variant_as<Token>() == Token::kMultiply;
      return blame(state, {on_products ? Stall::kTensor : Stall::kAsyncCopy, flight.pc});
    }
    default:
      return;
  }
}

void IssuePath::note_hold_up(const Flight& flight, bool completed) {
  RegisterAccess& read = registers_.last_read();
  read.held_up = false;
  const Cycle held_until = std::exchange(read.free_cycle, 0);
  ports.hold_all(UnitPorts::Holder::kRegisterFile, held_until);
  // This bears on no port, and only has the slots until then charged one by one.
  if (held_until != 0 && held_until != kNever)
    delays.add({.port = kPortCount, .free_cycle = held_until});
  if (read.conflict_cycles == 0) return;
  const uint32_t port = std::min<uint32_t>(flight.port, kPortCount - 1);
  // One that was only accepted has no cycles yet.
  const bool dated = ports.free_cycle(1U << port) != kNever && flight.free_cycle >= flight.cycle;
  delays.add({flight.warp_index, port, read.conflict_cycles, dated ? flight.free_cycle : 0,
              completed || flight.forecast ? flight.result_cycle : 0});
}

Warp::Status IssuePath::take_fault(Flight& flight) {
  home_.fault = *std::exchange(flight.fault, nullptr);
  return Warp::Status::kFaulted;
}

/// For an instruction with an operand in memory, or a memory access that also holds the lanes.
[[gnu::flatten]] tlm::tlm_sync_enum IssuePath::send_with_load_store(Flight& flight,
                                                                    WarpState& state,
                                                                    uint32_t lanes) {
  Row loaded{};
  if (flight.instruction->operand_load != kNoPc) load_operand(flight, state, loaded);
  if (!is_memory(flight.instruction->operation.opcode)) return send(flight, lanes);
  const tlm::tlm_sync_enum answer = send(flight, kLoadStoreSocket);
  ports.set_free_cycle(lanes, flight.free_cycle);
  return answer;
}

/// If the load misses, the warp waits for it after the instruction rather than before.
void IssuePath::load_operand(Flight& flight, WarpState& state, Row& loaded) {
  Flight& load = flights_.take();
  static_cast<Execution&>(load) = flight;
  load.instruction = &split_off_load(*flight.warp.launch->program, *flight.instruction,
                                     flight.operands, load.operands, loaded);
  if (send(load, kLoadStoreSocket) == tlm::TLM_COMPLETED) {
    flight.cycle = load.result_cycle;
    flight.fault = std::move(load.fault);
    flights_.give_back(load);
  } else {
    keep_in_flight(load, state);
  }
}

tlm::tlm_sync_enum IssuePath::call_unit(Execution& execution, uint32_t socket) {
  const UnitPorts::Socket& to = ports.sockets[socket];
  execution.port = static_cast<uint16_t>(socket);
  execution.socket = to.number;
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay;
  return to.unit->nb_transport_fw(execution, phase, delay);
}

tlm::tlm_sync_enum IssuePath::send(Execution& execution, uint32_t socket) {
  const tlm::tlm_sync_enum answer = call_unit(execution, socket);
  ports.set_free_cycle(socket, answer == tlm::TLM_ACCEPTED ? kNever : execution.free_cycle);
  return answer;
}

void IssuePath::keep_in_flight(Flight& flight, WarpState& state) {
  if (&flight == spare_) spare_ = &flights_.take();
  static_assert(WarpState::kBusyLines == Trail::kLines);
  flight.leads = {
      Trail::Lead::to_data(&state),
      Trail::Lead::to_data(&state.scoreboard.row(flight.instruction->record.destinations[0]))};
  if (flight.forecast) {
    note_result(flight, state, flight.result_cycle);
    state.forecasts.add(*flight.instruction);
    has_had_forecasts_ = true;
  } else {
    note_result(flight, state, Wait::kUnknown);
    ++state.in_flight;
  }
}

void IssuePath::follow_groups(const Execution& execution, WarpState& state, bool completed,
                              Cycle cycle) {
  const Instruction& instruction = *execution.instruction;
  const Operation& operation = instruction.operation;
  if (operation.opcode == Opcode::kCommit) {
    state.groups.commit(operation.variant_as<Token>(), execution.id);
  } else if (operation.opcode == Opcode::kAwait) {
    state.groups.await(operation.variant_as<Token>(), (*execution.operands.sources[0])[0],
                       instruction.latency_cycles, execution.result_cycle);
    state.control = state.groups.take_wait();
  } else {
    state.groups.begin(instruction.token());
    if (!completed) return;
    end_in_group(execution, state);
    // Only another wgmma may use an accumulator before the wait, and those run in order.
    state.scoreboard.record(instruction, {cycle + 1, Stall::kTensor});
  }
}

void IssuePath::end_in_group(const Execution& execution, WarpState& state) {
  state.groups.end(execution.instruction->token(), execution.id, execution.result_cycle);
  if (state.groups.waits()) state.control = state.groups.take_wait();
}

void IssuePath::note_result(const Execution& execution, WarpState& state, Cycle cycle) {
  const Instruction& instruction = *execution.instruction;
  if (instruction.record.holds_warp) {
    const Opcode opcode = instruction.operation.opcode;
    const Stall control = opcode == Opcode::kBarrier ? Stall::kBarrier : Stall::kBranch;
    state.control = {cycle, is_memory(opcode) ? Stall::kMemory : control};
  }
  state.scoreboard.record(instruction, {cycle, execution.wait});
}

void IssuePath::write_back(const Execution& execution, const WarpState& state) {
  registers_.write_back(execution, state);
  tell_of_result(execution);
}

void IssuePath::tell_of_result(const Execution& execution) const {
  if (probe_.observer == nullptr || execution.instruction->destination_count == 0) return;
  probe_.tell_detail(execution.warp.sm, [&execution] {
    return event::Completed{execution.work(), execution.result_cycle};
  });
}

void IssuePath::take_late_result(Execution& execution, WarpState& state) {
  if (!execution.forecast) {
    note_result(execution, state, execution.result_cycle);
    registers_.write_back(execution, state);
    --state.in_flight;
    if (execution.instruction->record.in_groups) [[unlikely]]
      end_in_group(execution, state);
  } else if (execution.id >= state.first_id) {
    if (execution.values != nullptr) registers_.write(execution, execution.values);
    note_result(execution, state, execution.result_cycle);
    state.forecasts.confirm(*execution.instruction);
  }
  tell_of_result(execution);
  flights_.give_back(static_cast<Flight&>(execution));
}

}  // namespace warpsim
