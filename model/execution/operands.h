#pragma once

#include <span>
#include <vector>

#include "isa/program.h"

// Where an instruction's operands lie, given a warp's registers.
namespace warpsim {

inline void bind_usual_operands(const IssueRecord& record, Row* registers, const Row* uniforms,
                                Operands& operands) {
  const std::array<const Row*, 2> files{registers, uniforms};
  for (size_t i = 0; i < IssueRecord::kSources; ++i) {
    const auto* file = reinterpret_cast<const std::byte*>(files[record.is_uniform[i] ? 1 : 0]);
    operands.sources[i] = reinterpret_cast<const Row*>(file + record.source_offsets[i]);
  }
  for (size_t i = 0; i < IssueRecord::kDestinations; ++i)
    operands.destinations[i] = registers + record.destinations[i];
}

inline void bind_operands(const Instruction& instruction, Row* registers, const Row* uniforms,
                          Operands& operands) {
  if (instruction.record.usual) [[likely]] {
    bind_usual_operands(instruction.record, registers, uniforms, operands);
    return;
  }
  const std::array<const Row*, 2> files{registers, uniforms};
  for (size_t i = 0; i < kMaxSources; ++i) {
    const Operand& source = instruction.source_slots[i];
    operands.sources[i] = files[source.uniform ? 1 : 0] + source.index;
  }
  for (size_t i = 0; i < kMaxDestinations; ++i)
    operands.destinations[i] = registers + instruction.destination_slots[i];
}

inline void bind_sources(std::span<const Row> rows, Operands& operands) {
  for (size_t i = 0; i < std::min<size_t>(rows.size(), kMaxSources); ++i)
    operands.sources[i] = &rows[i];
}

/// For an instruction that is gathered. `rows` has its sources and then room for its results.
inline void bind_gathered(const Instruction& instruction, Row* rows, Operands& operands) {
  bind_sources({rows, instruction.source_count}, operands);
  for (size_t i = 0; i < std::min<size_t>(instruction.destination_count, kMaxDestinations); ++i)
    operands.destinations[i] = rows + instruction.source_count + i;
}

// The row of one operand, whether or not they are gathered.

inline const Row& source_row(const Instruction& instruction, const Operands& operands,
                             size_t index) {
  return instruction.record.gathered ? operands.sources[0][index] : *operands.sources[index];
}

inline Row& destination_row(const Instruction& instruction, const Operands& operands,
                            size_t index) {
  return instruction.record.gathered ? operands.destinations[0][index]
                                     : *operands.destinations[index];
}

/// For one who needs them after they have ceased to be valid.
inline std::vector<Row> copy_sources(const Instruction& instruction, const Operands& operands) {
  std::vector<Row> rows(instruction.source_count);
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = source_row(instruction, operands, i);
  return rows;
}

inline void write_lanes(Row& row, const Row& values, LaneMask lanes) {
  if (lanes == kAllLanes) {
    row = values;
  } else {
    for (const uint32_t lane : Bits(lanes)) row[lane] = values[lane];
  }
}

/// For an instruction that is gathered.
inline void scatter_results(const Instruction& instruction, const Operands& operands,
                            Row* registers, LaneMask lanes) {
  const Row* next = operands.destinations[0];
  for (const uint32_t row : instruction.destinations()) write_lanes(registers[row], *next++, lanes);
}

/// The `active` lanes for which a guard holds that has these values.
inline LaneMask guarded_lanes(Guard guard, const Row& values, LaneMask active) {
  const LaneMask holds = nonzero_lanes(values);
  return active & (guard == Guard::kIfTrue ? holds : ~holds);
}

inline LaneMask enabled_lanes(const Instruction& instruction, const Row* registers,
                              LaneMask active) {
  if (instruction.guard == Guard::kAlways) return active;
  return guarded_lanes(instruction.guard, registers[instruction.guard_register], active);
}

/// For an instruction with an operand in memory: returns the load that must run first, binds
/// `of_load`, and points the operand at `loaded`, where that load puts it.
inline const Instruction& split_off_load(const Program& program, const Instruction& instruction,
                                         Operands& operands, Operands& of_load, Row& loaded) {
  const Row*& source = operands.sources[instruction.loaded_source];
  of_load.sources[0] = of_load.sources[1] = source;
  source = of_load.destinations[0] = &loaded;
  return program.code[instruction.operand_load];
}

}  // namespace warpsim
