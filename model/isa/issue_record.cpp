#include "isa/issue_record.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "isa/program.h"

namespace warpsim {
namespace {

bool holds_warp(const Instruction& instruction) {
  const Opcode opcode = instruction.operation.opcode;
  return is_control(opcode) || opcode == Opcode::kFence || opcode == Opcode::kAwait ||
         is_service(opcode) || instruction.feeds_operand;
}

IssueRecord record_operands(const Instruction& instruction, const Program& program) {
  const Opcode opcode = instruction.operation.opcode;
  IssueRecord record{.gathered = is_product(opcode) || opcode == Opcode::kCopyBulk ||
                                 instruction.source_count > kMaxSources ||
                                 instruction.destination_count > kMaxDestinations,
                     .needs_warp_state = needs_warp_state(opcode),
                     .narrows_lanes = moves_matrices(opcode) || opcode == Opcode::kCopyAsync,
                     .in_groups = instruction.token() != Token::kNone ||
                                  opcode == Opcode::kCommit || opcode == Opcode::kAwait,
                     .holds_warp = holds_warp(instruction)};
  record.usual = !record.gathered && instruction.source_count <= IssueRecord::kSources &&
                 instruction.destination_count <= IssueRecord::kDestinations;
  record.plain = record.usual && !record.holds_warp && instruction.operand_load == kNoPc &&
                 instruction.unit != Unit::kSpAndLoadStore && !record.needs_warp_state &&
                 !record.in_groups;
  record.sink = static_cast<uint16_t>(program.sink_row());
  for_each_source_row(instruction, [&](uint32_t row) {
    if (row >= program.registers) return;
    if (record.banked_read_count < IssueRecord::kSources)
      record.banked_reads[record.banked_read_count] = static_cast<uint16_t>(row);
    ++record.banked_read_count;
  });
  record.reads_few = !record.gathered && record.banked_read_count <= IssueRecord::kSources;
  for_each_destination_row(instruction, [&](uint32_t row) {
    if (row < program.registers) ++record.banked_write_count;
  });
  for (size_t i = 0; i < IssueRecord::kSources; ++i) {
    record.source_offsets[i] = instruction.source_slots[i].index * uint32_t{sizeof(Row)};
    record.is_uniform[i] = instruction.source_slots[i].uniform;
  }
  for (size_t i = 0; i < IssueRecord::kDestinations; ++i)
    record.destinations[i] = static_cast<uint16_t>(instruction.destination_slots[i]);
  return record;
}

/// By pc: whether a warp's last instruction can have been any but the one before.
std::vector<bool> find_block_starts(const Program& program) {
  std::vector<bool> starts(program.code.size() + 1);
  for (size_t pc = 0; pc < program.code.size(); ++pc) {
    const Instruction& instruction = program.code[pc];
    for (const uint32_t other : {instruction.target, instruction.rejoin}) {
      if (other < starts.size()) starts[other] = true;
    }
    // Another path may run between the two attempts of a collective.
    if (needs_warp_state(instruction.operation.opcode) || pc >= program.length)
      starts[pc] = starts[pc + 1] = true;
  }
  return starts;
}

void record_waits(Program& program) {
  const std::vector<bool> starts = find_block_starts(program);
  // By row: the basic block in which it was waited for and not written since.
  std::vector<size_t> settled_in(program.rows_per_warp());
  size_t block = 1;
  for (size_t pc = 0; pc < program.code.size(); ++pc) {
    Instruction& instruction = program.code[pc];
    IssueRecord& record = instruction.record;
    if (starts[pc]) ++block;
    size_t count = 0;
    record.awaited.fill(static_cast<uint16_t>(program.sink_row()));
    const auto await = [&](uint32_t row) {
      if (row == program.sink_row() || std::exchange(settled_in[row], block) == block) return;
      if (count < IssueRecord::kAwaited) record.awaited[count] = static_cast<uint16_t>(row);
      ++count;
    };
    // First, since only the record knows of it.
    if (instruction.awaited_load != 0)
      await(program.code[pc - instruction.awaited_load].destination_slots[0]);
    for_each_source_row(instruction, await);
    for_each_destination_row(instruction, await);
    for_each_destination_row(instruction, [&](uint32_t row) { settled_in[row] = 0; });
    record.awaits_few = count <= IssueRecord::kAwaited;
  }
}

void record_fresh_rows(Program& program) {
  // By row: one more than the pc that used it last.
  std::vector<size_t> used_before(program.rows_per_warp(), program.code.size());
  uint16_t last_row = 0;
  for (size_t pc = 0; pc < program.code.size(); ++pc) {
    auto& fresh = program.code[pc].record.fresh_rows;
    size_t count = 0;
    for_each_row(program.code[pc], [&](uint32_t row) {
      const size_t last_use = std::exchange(used_before[row], pc + 1);
      if (last_use != pc && last_use != pc + 1 && count < fresh.size())
        fresh[count++] = last_row = static_cast<uint16_t>(row);
    });
    std::fill(fresh.begin() + count, fresh.end(), last_row);
  }
}

}  // namespace

void make_issue_records(Program& program) {
  for (Instruction& instruction : program.code) {
    for (size_t slot = instruction.source_count; slot < kMaxSources; ++slot)
      instruction.source_slots[slot] = {program.sink_row()};
    for (size_t slot = instruction.destination_count; slot < kMaxDestinations; ++slot)
      instruction.destination_slots[slot] = program.sink_row();
    instruction.record = record_operands(instruction, program);
    program.units_used |= 1U << static_cast<uint32_t>(instruction.unit);
    if (instruction.access.space == Space::kConstant) program.loads_constants = true;
  }
  record_waits(program);
  record_fresh_rows(program);
}

}  // namespace warpsim
