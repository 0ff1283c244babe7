#include "check/kernel/grid_state.h"

#include <fmt/format.h>
#include <cstring>

namespace warpsim {

AccessId CheckedGrid::access_of(const WarpStep& step, AccessKind kind, Agent agent) {
  const auto warp = static_cast<uint8_t>(step.warp.id().index_in_block);
  const Access wanted{0,
                      command,
                      block_of(step).index,
                      step.pc(),
                      agent != kEveryone ? agent : agent_of(kFirstWarp, warp),
                      warp,
                      kind};
  auto& recent = warp_of(step).recent;
  AccessId& id = recent[(wanted.pc + (kind.writes ? recent.size() / 2 : 0)) % recent.size()];
  const Access& last = device.log[id];
  // Each bulk copy is one of its own, since it may complete in another phase.
  const bool serves = last.instant > order_of(step).epoch() && last.command == command &&
                      last.block == wanted.block && last.pc == wanted.pc &&
                      last.agent == wanted.agent && last.warp == warp && last.kind == kind &&
                      agent < kFirstLoader;
  if (!serves) id = device.log.add(wanted);
  return id;
}

CheckFinding::Side CheckedGrid::side_of(std::string action, uint32_t pc, uint64_t block,
                                        uint32_t thread) const {
  return {std::move(action),
          device.log.commands[command].stream,
          launch.program,
          pc,
          launch.grid.coordinates_of(block),
          launch.block.coordinates_of(thread)};
}

CheckFinding::Side CheckedGrid::side_of(std::string action, const WarpStep& step,
                                        uint32_t lane) const {
  const WarpId& warp = step.warp.id();
  return side_of(std::move(action), step.pc(), warp.block, warp.index_in_block * kWarpSize + lane);
}

const PointedVariable* CheckedGrid::variable_at(Space space, uint32_t offset) const {
  const PointedVariable* found = nullptr;
  for (const PointedVariable& variable : launch.program->variables) {
    if (variable.space == space && variable.offset <= offset &&
        (found == nullptr || variable.offset > found->offset))
      found = &variable;
  }
  return found;
}

std::string CheckedGrid::name_place(const PointedVariable& variable, int64_t offset,
                                    CheckFinding& finding) const {
  if (variable.space == Space::kLocal) {
    finding.object = variable.name.empty() ? "a local array" : "local variable " + variable.name;
  } else {
    const char* space = variable.space == Space::kConstant ? "constant"
                        : variable.bytes == 0              ? "dynamic shared"
                                                           : "shared";
    finding.object = fmt::format("{} variable {}", space, variable.name);
  }
  return fmt::format("{} {} ({} bytes)", place_in_object(offset, size_of(variable)), finding.object,
                     size_of(variable));
}

std::string CheckedGrid::name_place(const TrackedObject& object, uint64_t address,
                                    CheckFinding& finding) const {
  finding.object = object.is.name;
  std::string text = fmt::format(
      "{} {}", place_in_object(static_cast<int64_t>(address - object.is.address), object.is.bytes),
      object.text());
  // The program knows an allocation only by the pointers to it.
  const std::vector<KernelParameter>& parameters = launch.program->parameters;
  for (size_t i = 0; i < parameters.size(); ++i) {
    uint64_t pointer = 0;
    if (parameters[i].bytes == sizeof pointer)
      std::memcpy(&pointer, &launch.parameters[parameters[i].offset], sizeof pointer);
    if (object.holds(pointer, 1))
      return fmt::format("{}, which argument {} points to", text, i + 1);
  }
  return text;
}

std::string CheckedGrid::name_place(Space space, uint64_t address, CheckFinding& finding) {
  if (space == Space::kLocal) {
    finding.object = "local memory";
    return fmt::format("byte {} of the thread's local memory", address);
  }
  if (space == Space::kGlobal) {
    const TrackedObject* object = device.memory.nearest(address);
    const uint64_t in_bank = address - launch.program->constant_base;
    const bool is_constant = object != nullptr && object->holds(launch.program->constant_base, 1);
    if (const PointedVariable* constant =
            is_constant ? variable_at(Space::kConstant, low_word(in_bank)) : nullptr)
      return name_place(*constant, static_cast<int64_t>(in_bank - constant->offset), finding);
    return object != nullptr ? name_place(*object, address, finding)
                             : fmt::format("{:#x}", address);
  }
  const uint32_t offset = address % kWindowBytes;
  if (const PointedVariable* variable = variable_at(Space::kShared, offset))
    return name_place(*variable, offset - variable->offset, finding);
  finding.object = "shared memory";
  return fmt::format("byte {} of shared memory", offset);
}

}  // namespace warpsim
