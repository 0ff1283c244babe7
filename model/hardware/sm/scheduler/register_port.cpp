#include "hardware/sm/scheduler/register_port.h"

namespace warpsim {

void RegisterPort::start(WarpState& state) {
  target_ = socket_.operator->();
  const WarpId& id = state.warp.id();
  RegisterAccess access{
      .kind = RegisterAccess::Kind::kClear, .warp_slot = id.slot, .program = id.launch->program};
  send(access);
  tlm::tlm_dmi dmi;
  const bool granted = socket_->get_direct_mem_ptr(access, dmi);
  state.registers = granted ? reinterpret_cast<Row*>(dmi.get_dmi_ptr()) : nullptr;
}

/// Narrows the lanes, and returns the first row after the guard. One more at the end takes the
/// place of the sink row.
Row* RegisterPort::read_into(std::vector<Row>& rows, Flight& flight) {
  const Instruction& instruction = *flight.instruction;
  size_t count = 1;
  for_each_row(instruction, [&count](uint32_t /*row*/) { ++count; });
  rows.resize(std::max(rows.size(), count));
  read_.rows = rows.data();
  send_read(flight);
  read_.rows = nullptr;
  if (instruction.guard == Guard::kAlways) return rows.data();
  flight.lanes = guarded_lanes(instruction.guard, rows[0], flight.lanes);
  return &rows[1];
}

void RegisterPort::read_copies(Flight& flight, const Row* uniforms) {
  const Instruction& instruction = *flight.instruction;
  Row* next = read_into(flight.rows, flight);
  Operands& operands = flight.operands;
  operands.sources.fill(&flight.rows.back());
  operands.destinations.fill(&flight.rows.back());
  for (size_t i = 0; i < instruction.source_count; ++i) {
    const Operand& source = instruction.source_slots[i];
    operands.sources[i] = source.uniform ? uniforms + source.index : next++;
  }
  for (size_t i = 0; i < instruction.destination_count; ++i) operands.destinations[i] = next++;
}

void RegisterPort::gather(Flight& flight, const WarpState& state) {
  const Instruction& instruction = *flight.instruction;
  const Row* copied = nullptr;
  if (state.registers == nullptr) {
    copied = read_into(copies_, flight);
  } else {
    flight.lanes = enabled_lanes(instruction, state.registers, flight.lanes);
    send_read(flight);
  }
  flight.rows.resize(std::max<size_t>(flight.rows.size(),
                                      instruction.source_count + instruction.destination_count));
  Row* next = flight.rows.data();
  for (const Operand& source : instruction.sources()) {
    if (source.uniform) {
      *next++ = state.grid->uniforms[source.index];
    } else {
      *next++ = copied != nullptr ? *copied++ : state.registers[source.index];
    }
  }
  bind_gathered(instruction, flight.rows.data(), flight.operands);
}

void RegisterPort::scatter(const Execution& execution, Row* registers) {
  const Row* next = execution.operands.destinations[0];
  for (const uint32_t row : execution.instruction->destinations())
    write_lanes(registers[row], *next++, execution.lanes);
}

void RegisterPort::write(const Execution& execution, Row* values) {
  if (execution.instruction->destination_count == 0) return;
  RegisterAccess access{RegisterAccess::Kind::kWrite,
                        execution.warp.slot,
                        execution.instruction,
                        execution.result_cycle,
                        execution.id,
                        values,
                        execution.lanes};
  send(access);
}

std::span<const Row> RegisterPort::all_of(const Warp& warp) {
  copies_.resize(warp.id().launch->program->rows_per_warp());
  RegisterAccess access{.warp_slot = warp.id().slot, .rows = copies_.data()};
  socket_->transport_dbg(access);
  // What the sink row holds depends on whether DMI is granted, and on nothing that a warp does.
  return std::span(copies_).first(copies_.size() - 1);
}

}  // namespace warpsim
