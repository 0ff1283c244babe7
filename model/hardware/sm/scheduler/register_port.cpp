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

void RegisterPort::read_copies(Flight& flight, const Row* uniforms) {
  const Instruction& instruction = *flight.instruction;
  const size_t guard_rows = instruction.guard != Guard::kAlways ? 1 : 0;
  size_t count = guard_rows;
  for_each_source_row(instruction, [&count](uint32_t /*row*/) { ++count; });
  for_each_destination_row(instruction, [&count](uint32_t /*row*/) { ++count; });
  // One more takes the place of the sink row, for the slots that it leaves unused.
  if (flight.rows.size() <= count) flight.rows.resize(count + 1);
  read_.rows = flight.rows.data();
  send_read(flight);
  read_.rows = nullptr;

  Operands& operands = flight.operands;
  operands.sources.fill(&flight.rows[count]);
  operands.destinations.fill(&flight.rows[count]);
  Row* next = &flight.rows[guard_rows];
  for (size_t i = 0; i < instruction.source_count; ++i) {
    const Operand& source = instruction.source_slots[i];
    operands.sources[i] =
        source.uniform ? uniforms + source.index : std::exchange(next, next + source.rows);
  }
  for (size_t i = 0; i < instruction.destination_count; ++i)
    operands.destinations[i] = std::exchange(next, next + instruction.destination_rows[i]);
  if (guard_rows != 0)
    flight.lanes = guarded_lanes(instruction.guard, flight.rows[0], flight.lanes);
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
  all_rows_.resize(warp.id().launch->program->rows_per_warp());
  RegisterAccess access{.warp_slot = warp.id().slot, .rows = all_rows_.data()};
  socket_->transport_dbg(access);
  // What the sink row holds depends on whether DMI is granted, and on nothing that a warp does.
  return std::span(all_rows_).first(all_rows_.size() - 1);
}

}  // namespace warpsim
