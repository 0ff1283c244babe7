#include "check/kernel/endings.h"

#include <fmt/format.h>
#include <algorithm>

#include "check/kernel/convergence.h"

namespace warpsim {
namespace {

constexpr size_t kMostStuckSides = 4;

void report_deadlock(CheckedGrid& grid, const std::vector<StuckLanes>& stuck) {
  // Others may then only be waiting for that thread.
  if (std::ranges::any_of(stuck, &StuckLanes::spins)) return;
  const Program& program = *grid.launch.program;
  std::vector<CheckFinding::Side> sides;
  bool in_warp = false;
  for (const StuckLanes& lanes : stuck) {
    const Instruction& instruction = program.code[lanes.pc];
    const Opcode opcode = instruction.operation.opcode;
    const bool is_collective = opcode >= Opcode::kShuffle && opcode <= Opcode::kSyncWarp;
    const bool waits = is_collective || opcode == Opcode::kBarrier || opcode == Opcode::kTestPhase;
    if (!waits || lanes.awaits_other_path || sides.size() == kMostStuckSides ||
        std::ranges::count(sides, lanes.pc, &CheckFinding::Side::pc) != 0)
      continue;
    in_warp = in_warp || is_collective;
    sides.push_back(grid.side_of(name_of_meeting(instruction), lanes.pc,
                                 grid.launch.grid.index_of(lanes.block),
                                 lanes.warp * kWarpSize + lowest(lanes.lanes)));
  }
  if (sides.empty()) return;
  grid.device.findings.add(in_warp ? CheckFinding::Kind::kMask : CheckFinding::Kind::kBarrier,
                           &stuck, nullptr, [&](CheckFinding& finding) {
                             finding.message = in_warp
                                                   ? "a mask names lanes that never come"
                                                   : "not all that a barrier waits for ever come";
                             finding.sides = sides;
                           });
}

std::optional<CheckFinding::Kind> finding_for(const Fault& fault, const Operation& operation) {
  using enum CheckFinding::Kind;
  if (fault.kind == Fault::Kind::kIllegalAddress) return kOutOfBounds;
  if (fault.kind == Fault::Kind::kMisalignedAddress) return kFault;
  if (operation.opcode == Opcode::kTrap) return std::nullopt;
  // That trap is an access to a block that has exited.
  if (fault.kind == Fault::Kind::kTrap || operation.opcode == Opcode::kCheckAwaited) return kRace;
  if (fault.kind != Fault::Kind::kIllegalInstruction) return std::nullopt;
  return operation.opcode == Opcode::kBarrier || operation.opcode == Opcode::kBarrierArrive
             ? kBarrier
             : kFault;
}

}  // namespace

void report_ending(CheckedGrid& grid, const Outcome& outcome) {
  if (!outcome.fault) return;
  const Fault& fault = *outcome.fault;
  if (fault.kind == Fault::Kind::kDeadlock) return report_deadlock(grid, outcome.stuck);
  if (fault.pc == kNoPc) return;
  const Program& program = *grid.launch.program;
  const Instruction& instruction = program.code[fault.pc];
  const Opcode opcode = instruction.operation.opcode;
  const std::optional<CheckFinding::Kind> kind = finding_for(fault, instruction.operation);
  if (!kind) return;
  grid.device.findings.add(*kind, &fault, nullptr, [&](CheckFinding& finding) {
    const auto side_at = [&](std::string action, uint32_t pc) {
      return grid.side_of(std::move(action), pc, grid.launch.grid.index_of(fault.block),
                          low_word(grid.launch.block.index_of(fault.thread)));
    };
    const char* flaw =
        fault.kind == Fault::Kind::kMisalignedAddress ? "misaligned" : "out of bounds";
    finding.message = !fault.detail.empty()
                          ? fault.detail
                          : fmt::format("the address {:#x} is {}", fault.address, flaw);
    for (uint32_t pc = 0;
         opcode == Opcode::kCheckAwaited && pc < program.length && finding.sides.empty(); ++pc) {
      const bool has_tag =
          program.code[pc].product.tag == program.uniforms[instruction.source_slots[0].index].value;
      if (program.code[pc].operation.opcode == Opcode::kGroupMultiply && has_tag)
        finding.sides.push_back(side_at("wgmma", pc));
    }
    finding.sides.push_back(
        side_at(has_address(opcode) ? action_of(instruction, writes_memory(opcode)) : "instruction",
                fault.pc));
  });
}

}  // namespace warpsim
