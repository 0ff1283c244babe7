#include "lowering/allocation.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "lowering/colouring.h"
#include "lowering/liveness.h"

namespace warpsim {
namespace {

/// Enough to reload every operand and the guard of one instruction.
constexpr uint32_t kMostScratchRegisters = kMaxSources + 1;
constexpr uint64_t kLoopWeight = 8;

template <class Visit>
void for_each_register(Node& node, Visit visit) {
  for_each_read(node, visit);
  for (uint32_t& reg : node.destinations()) visit(reg);
}

/// Makes loads and stores of registers that have a slot in the frame.
class FrameSlots {
 public:
  FrameSlots(Body& body, UniformPool& uniforms) : body_(body), zero_(uniforms.literal(0)) {}

  /// Moves the register `via` to or from the slot of `owner`, on behalf of `user`.
  Node transfer(Opcode opcode, uint32_t via, uint32_t owner, const Node& user) {
    if (!offsets_.contains(owner)) offsets_[owner] = body_.grow_frame(kWordBytes, kWordBytes);
    Node node;
    node.operation = {opcode};
    node.origin = user.origin;
    node.access = {Space::kLocal};
    node.access.offset = static_cast<int32_t>(offsets_[owner]);
    node.add_source(body_.frame_base);
    node.add_source(zero_);
    opcode == Opcode::kLoad ? node.add_destination(via) : node.add_source({via});
    return node;
  }

 private:
  Body& body_;
  Operand zero_;
  std::map<uint32_t, uint32_t> offsets_;
};

void apply_colours(Body& body, const Colouring& colouring) {
  for (BasicBlock& block : body.blocks) {
    for (Node& node : block) {
      for_each_register(node, [&](uint32_t& reg) {
        if (reg >= kFirstVirtualRegister) reg = kFirstVirtualRegister + colouring.colour_of[reg];
      });
    }
    std::erase_if(block, [](const Node& node) {
      return node.is_copy() && node.source_slots[0].index == node.destination_slots[0];
    });
  }
}

/// The registers from `first` to `end`, the most used first. A use in a loop counts for more.
std::vector<uint32_t> by_weight(Body& body, uint32_t first, uint32_t end) {
  std::vector<uint64_t> block_weights(body.blocks.size(), 1);
  for (size_t block = 0; block < body.blocks.size(); ++block) {
    const BasicBlock& nodes = body.blocks[block];
    if (nodes.empty() || nodes.back().operation.opcode != Opcode::kBranch) continue;
    for (size_t inside = nodes.back().target; inside <= block; ++inside)
      block_weights[inside] += kLoopWeight;
  }
  std::vector<uint64_t> weights(end);
  for (size_t block = 0; block < body.blocks.size(); ++block) {
    for (Node& node : body.blocks[block]) {
      for_each_register(node, [&](uint32_t reg) { weights[reg] += block_weights[block]; });
    }
  }
  std::vector<uint32_t> order(end - first);
  std::iota(order.begin(), order.end(), first);
  std::stable_sort(order.begin(), order.end(),
                   [&](uint32_t a, uint32_t b) { return weights[a] > weights[b]; });
  return order;
}

/// Appends `node` to `block`, with registers from `first_spilled` on reloaded into scratch ones.
void append_with_spills(Node node, uint32_t first_spilled, FrameSlots& slots, BasicBlock& block) {
  std::map<uint32_t, uint32_t> reloaded;
  // The guard is visited first, and keeps its scratch register for the stores afterwards.
  const bool keep_first = node.guard != Guard::kAlways && node.guard_register >= first_spilled;
  for_each_read(node, [&](uint32_t& reg) {
    if (reg < first_spilled) return;
    const auto [entry, added] = reloaded.emplace(reg, first_spilled + reloaded.size());
    if (added) block.push_back(slots.transfer(Opcode::kLoad, entry->second, reg, node));
    reg = entry->second;
  });
  BasicBlock stores;
  for (uint32_t& reg : node.destinations()) {
    if (reg < first_spilled) continue;
    const auto scratch =
        static_cast<uint32_t>(first_spilled + (keep_first ? 1 : 0) + stores.size());
    Node& store = stores.emplace_back(slots.transfer(Opcode::kStore, scratch, reg, node));
    store.guard = node.guard;
    store.guard_register = node.guard_register;
    reg = scratch;
  }
  block.push_back(node);
  block.insert(block.end(), stores.begin(), stores.end());
}

/// Keeps the most used registers, and gives each of the others a slot in the frame.
void spill(Body& body, const RegisterBudget& budget, uint32_t colours, UniformPool& uniforms) {
  const uint32_t first = kFirstVirtualRegister + budget.predicates;
  std::vector<uint32_t> renamed(kFirstVirtualRegister + colours);
  std::iota(renamed.begin(), renamed.end(), 0);
  uint32_t next = first;
  for (const uint32_t reg : by_weight(body, first, kFirstVirtualRegister + colours))
    renamed[reg] = next++;

  FrameSlots slots(body, uniforms);
  for (BasicBlock& block : body.blocks) {
    for (Node& node : std::exchange(block, {})) {
      for_each_register(node, [&](uint32_t& reg) { reg = renamed[reg]; });
      append_with_spills(node, first + budget.registers - kMostScratchRegisters, slots, block);
    }
  }
}

/// A callee may use any register, so the caller keeps what it still needs.
void save_around_calls(Body& body, UniformPool& uniforms) {
  FrameSlots slots(body, uniforms);
  std::vector<RegisterSet> at_end = live_at_block_ends(body);
  for (size_t index = 0; index < body.blocks.size(); ++index) {
    RegisterSet& live = at_end[index];
    BasicBlock backward;
    for (auto node = body.blocks[index].rbegin(); node != body.blocks[index].rend(); ++node) {
      const auto transfer_all = [&](Opcode opcode) {
        if (node->operation.opcode != Opcode::kCall) return;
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

uint32_t allocate_registers(Body& body, const RegisterBudget& budget, UniformPool& uniforms) {
  const Colouring colouring = colour_registers(body, budget.predicates);
  apply_colours(body, colouring);
  const uint32_t wanted = colouring.colours - budget.predicates;
  if (wanted > budget.registers) spill(body, budget, colouring.colours, uniforms);
  save_around_calls(body, uniforms);
  return std::min(wanted, budget.registers);
}

void close_frame(Body& body, uint32_t alignment, UniformPool& uniforms) {
  const auto is_call = [](const Node& node) { return node.operation.opcode == Opcode::kCall; };
  const bool calls = std::any_of(
      body.blocks.begin(), body.blocks.end(),
      [&](const BasicBlock& block) { return std::any_of(block.begin(), block.end(), is_call); });
  // Even an empty frame takes room, so that endless recursion overflows the stack.
  body.frame_bytes = round_up(std::max(body.frame_bytes, calls ? 1U : 0U), alignment);

  const auto move_stack_pointer = [&](Opcode opcode, const Node& call) {
    Node node;
    node.operation = {opcode};
    node.origin = call.origin;
    node.add_source({kStackPointer});
    node.add_source(uniforms.literal(body.frame_bytes));
    node.add_destination(kStackPointer);
    return node;
  };
  for (BasicBlock& block : body.blocks) {
    for (Node& node : std::exchange(block, {})) {
      if (node.past_frame) node.access.offset += static_cast<int32_t>(body.frame_bytes);
      if (is_call(node)) block.push_back(move_stack_pointer(Opcode::kAdd, node));
      block.push_back(node);
      if (is_call(node)) block.push_back(move_stack_pointer(Opcode::kSubtract, node));
    }
  }
}

}  // namespace warpsim
