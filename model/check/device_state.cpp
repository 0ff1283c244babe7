#include "check/device_state.h"

#include <fmt/format.h>

namespace warpsim {

uint32_t CheckedDevice::begin(CheckedCommand command, const Knowledge& before) {
  // Any chain will do whose last command it follows. Mostly that is its stream's.
  while (command.chain < chains_.size() &&
         before.lanes_covered(command.chain, kEveryone, chains_[command.chain], true) == 0)
    ++command.chain;
  if (command.chain == chains_.size()) chains_.emplace_back();
  chains_[command.chain] = kNever;
  command.first_block = std::exchange(next_block_, next_block_ + command.grid.volume());
  command.start = log.tick();
  command.before = before;
  log.commands.push_back(std::move(command));
  return low_word(log.commands.size() - 1);
}

void CheckedDevice::end(uint32_t command, Knowledge& after) {
  const AgentGroup chain = log.commands[command].chain;
  chains_[chain] = log.tick();
  log.commands[command].has_ended = true;
  after.add(chain, {{log.now(), kAllLanes}});
  all_known.add(after);
}

bool CheckedDevice::covers(const Knowledge& known, uint32_t command) const {
  return known.lanes_covered(log.commands[command].chain, kEveryone, log.commands[command].start,
                             true) != 0;
}

bool CheckedDevice::covers_all(const Knowledge& known) const {
  for (AgentGroup chain = 0; chain < chains_.size(); ++chain) {
    if (known.lanes_covered(chain, kEveryone, chains_[chain], true) == 0) return false;
  }
  return true;
}

CheckFinding::Side CheckedDevice::side_of(AccessId id) const {
  const Access& access = log[id];
  const CheckedCommand& command = log.commands[access.command];
  if (command.program == nullptr)
    return {fmt::format("{} by {}", access.kind.writes ? "write" : "read", command.name),
            command.stream};
  return {action_of(command.program->code[access.pc], access.kind.writes),
          command.stream,
          command.program,
          access.pc,
          command.grid.coordinates_of(access.block),
          command.block.coordinates_of(access.warp * kWarpSize + lane_of(id))};
}

const void* CheckedDevice::site_of(const Access& access) const {
  const CheckedCommand& command = log.commands[access.command];
  return command.program != nullptr ? static_cast<const void*>(&command.program->code[access.pc])
                                    : command.name;
}

std::string action_of(const Instruction& instruction, bool writes) {
  const Operation& operation = instruction.operation;
  const std::string kind = instruction.access.order.is_volatile ? "volatile " : "";
  switch (operation.opcode) {
    case Opcode::kAtomic:
      if (operation.variant_as<Combine>() == Combine::kFree) return "free";
      if (operation.variant_as<Combine>() >= Combine::kArrive) return "arrival at an mbarrier";
      return instruction.access.order.block_scope ? "atomic for the block alone" : "atomic";
    case Opcode::kTestPhase:
      return "test of an mbarrier";
    case Opcode::kCopyAsync:
    case Opcode::kCopyBulk:
      return writes ? "asynchronous write" : "asynchronous read";
    case Opcode::kGroupMultiply:
      return "read by wgmma";
    case Opcode::kExit:
      return "exit";
    case Opcode::kTexture:
      return "texture read";
    default:
      return kind + (writes ? "store" : "load");
  }
}

}  // namespace warpsim
