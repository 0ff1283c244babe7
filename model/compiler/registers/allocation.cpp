#include "compiler/registers/allocation.h"

#include <algorithm>

#include "compiler/ir/liveness.h"
#include "compiler/registers/frame_slots.h"
#include "compiler/registers/spilling.h"

namespace warpsim {
namespace {

bool is_call(const Node& node) { return node.operation.opcode == Opcode::kCall; }

/// A callee may use any register, so the caller keeps what it still needs.
void save_around_calls(Body& body, UniformPool& uniforms) {
  if (!contains(body, Opcode::kCall)) return;
  FrameSlots slots(body, uniforms);
  LimitedCount nodes(kInstructionLimit);
  std::vector<RegisterSet> at_end = live_at_block_ends(body);
  for (size_t index = 0; index < body.blocks.size(); ++index) {
    RegisterSet& live = at_end[index];
    BasicBlock backward;
    for (auto node = body.blocks[index].rbegin(); node != body.blocks[index].rend(); ++node) {
      const auto transfer_all = [&](Opcode opcode) {
        if (!is_call(*node)) return;
        nodes.add(live.size());
        for (const uint32_t reg : live) backward.push_back(slots.transfer(opcode, reg, reg, *node));
      };
      transfer_all(Opcode::kLoad);
      backward.push_back(*node);
      transfer_all(Opcode::kStore);
      step_back(*node, live);
    }
    body.blocks[index].assign(backward.rbegin(), backward.rend());
  }
}

}  // namespace

uint32_t allocate_registers(Body& body, const Palette& palette, uint32_t budget,
                            UniformPool& uniforms) {
  const uint32_t first = palette.first(RegisterKind::kOrdinary);
  const uint32_t first_reload = body.register_count();
  std::vector<uint32_t> colours;
  uint32_t used = 0;
  // Colouring can need more registers than are ever live at once, so the limit may have to fall.
  for (uint32_t limit = budget;;) {
    colours = colour_registers(body, palette);
    used = std::max(*std::max_element(colours.begin(), colours.end()) + 1, first) - first;
    if (used <= budget) break;
    std::vector<bool> competes(colours.size());
    for (size_t reg = 0; reg < colours.size(); ++reg) competes[reg] = colours[reg] >= first;
    if (!spill_registers(body, competes, limit, first_reload, uniforms) && limit-- == 0) break;
  }
  rename_registers(body, [&](uint32_t reg) { return colours[reg]; });
  save_around_calls(body, uniforms);
  return used;
}

void close_frame(Body& body, uint32_t alignment, UniformPool& uniforms) {
  const bool calls = contains(body, Opcode::kCall);
  // Even an empty frame takes room, so that endless recursion overflows the stack.
  body.frame_bytes = round_up(std::max(body.frame_bytes, calls ? 1U : 0U), alignment);
  for_each_node(body, [&](Node& node) {
    if (node.past_frame) node.access.offset += static_cast<int32_t>(body.frame_bytes);
  });
  if (!calls) return;

  const auto move_stack_pointer = [&](Opcode opcode, const Node& call) {
    Node node = node_beside(call, {opcode}, {{kStackPointer}, uniforms.literal(body.frame_bytes)});
    node.add_destination(kStackPointer);
    return node;
  };
  for (BasicBlock& block : body.blocks) {
    for (const Node& node : take_nodes(block)) {
      if (is_call(node)) block.push_back(move_stack_pointer(Opcode::kAdd, node));
      block.push_back(node);
      if (is_call(node)) block.push_back(move_stack_pointer(Opcode::kSubtract, node));
    }
  }
}

}  // namespace warpsim
