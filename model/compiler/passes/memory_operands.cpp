#include "compiler/passes/memory_operands.h"

#include "compiler/ir/liveness.h"
#include "compiler/passes/costs.h"

namespace warpsim {
namespace {

/// How far a load is looked for before its use, which bounds the time taken.
constexpr size_t kLoadReach = 256;

bool is_on_chip(const Node& node) {
  return is_memory(node.operation.opcode) &&
         (node.access.space == Space::kShared || node.access.space == Space::kConstant);
}

bool is_indexed(const Node& node) {
  return is_on_chip(node) && !node.source_slots[0].uniform &&
         node.source_slots[0].index >= kFirstVirtualRegister;
}

bool steps_itself(const Node& node) {
  return node.operation.opcode == Opcode::kAdd && node.destination_count == 1 &&
         node.source_slots[0] == Operand{node.destination_slots[0]} && node.source_slots[1].uniform;
}

bool can_write_address_register(const Node& node) {
  const Operation& operation = node.operation;
  if (operation.type != Type::kU32 && operation.type != Type::kS32) return false;
  return operation.opcode == Opcode::kMove || steps_itself(node) ||
         (operation.opcode == Opcode::kShiftLeft && node.source_slots[1].uniform);
}

bool is_word_load(const Node& node) {
  return node.operation.opcode == Opcode::kLoad && is_on_chip(node) &&
         node.access.element_bytes == kWordBytes;
}

void split_vector_loads(BasicBlock& block) {
  for (const Node& whole : take_nodes(block)) {
    const uint32_t address = whole.source_slots[0].index;
    if (!is_word_load(whole) || whole.destination_count == 1 || whole.access.coherent ||
        (!whole.source_slots[0].uniform && whole.writes(address))) {
      block.push_back(whole);
      continue;
    }
    for (uint32_t word = 0; word < whole.destination_count; ++word) {
      if (whole.destination_slots[word] == kSink) continue;
      Node& part = block.emplace_back(whole);
      part.destination_count = part.access.elements = 1;
      part.destination_slots[0] = whole.destination_slots[word];
      part.access.split_from_bytes = static_cast<uint8_t>(whole.access.bytes());
      part.access.split_offset = static_cast<uint8_t>(word * kWordBytes);
      part.access.offset += part.access.split_offset;
    }
  }
}

bool accepts_memory_operand(const Node& node, const GpuConfig& config) {
  if (node.operation.opcode == Opcode::kMove || node.operation.opcode >= Opcode::kNew ||
      node.destination_count != 1 || bits_of(node.operation.source_type) == 64) {
    return false;
  }
  const CostClass cost = cost_class_of(node);
  return cost != CostClass::kAddress && config.cost(cost).unit == Unit::kSp &&
         config.cost(cost).steps == 1;
}

/// The position of the nearest load that could run as part of the node at `user`.
std::optional<size_t> find_load_for(const BasicBlock& block, size_t user,
                                    const std::vector<bool>& single_use) {
  const auto inputs = block[user].sources().first(std::min<size_t>(block[user].source_count, 2));
  bool crossed_access = false;
  for (size_t i = user; i-- > 0 && user - i <= kLoadReach;) {
    const Node& node = block[i];
    const Opcode opcode = node.operation.opcode;
    if (opcode > Opcode::kLoad && opcode != Opcode::kTexture) break;
    const Operand address = node.source_slots[0];
    const uint32_t result = node.destination_slots[0];
    if (is_word_load(node) && node.destination_count == 1 && node.guard == Guard::kAlways &&
        single_use[result] && !(crossed_access && node.access.coherent) &&
        std::find(inputs.begin(), inputs.end(), Operand{result}) != inputs.end() &&
        std::none_of(&block[i + 1], &block[user], [address](const Node& between) {
          return !address.uniform && between.writes(address.index);
        })) {
      return i;
    }
    if (node.touches_memory() && node.access.coherent) break;
    crossed_access = crossed_access || node.touches_memory();
  }
  return std::nullopt;
}

/// By register: the address register that holds its value, or kSink if it indexes nothing.
std::vector<uint32_t> choose_address_holders(Body& body) {
  const uint32_t count = body.register_count();
  std::vector<uint32_t> other_reads = count_reads(body);
  std::vector<bool> indexes(count);
  std::vector<bool> needs_move(count);
  for_each_node(body, [&](const Node& node) {
    if (is_indexed(node)) indexes[node.source_slots[0].index] = true;
    if (is_indexed(node) || steps_itself(node)) --other_reads[node.source_slots[0].index];
    for (const uint32_t reg : node.destinations())
      needs_move[reg] = needs_move[reg] || !can_write_address_register(node);
  });
  std::vector<uint32_t> holders(count, kSink);
  for (uint32_t reg = 0; reg < count; ++reg) {
    if (!indexes[reg]) continue;
    holders[reg] = needs_move[reg] || other_reads[reg] != 0 ? body.new_register() : reg;
    body.kinds[holders[reg]] = RegisterKind::kAddress;
  }
  return holders;
}

}  // namespace

void use_address_registers(Body& body) {
  const std::vector<uint32_t> holders = choose_address_holders(body);
  for (BasicBlock& block : body.blocks) {
    for (Node& node : take_nodes(block)) {
      if (is_indexed(node)) node.source_slots[0].index = holders[node.source_slots[0].index];
      const size_t position = block.size();
      block.push_back(node);
      for (const uint32_t reg : node.destinations()) {
        if (holders[reg] == kSink) continue;
        if (holders[reg] != reg) {
          block.push_back(node_beside(node, {Opcode::kMove}, {Operand{reg}}));
          block.back().add_destination(holders[reg]);
        }
        (holders[reg] == reg ? block[position] : block.back()).cheaper = CostClass::kAddress;
      }
    }
  }
}

void use_memory_operands(Body& body, const GpuConfig& config) {
  const std::vector<uint32_t> reads = count_reads(body);
  const std::vector<uint32_t> writes = count_writes(body);
  std::vector<bool> single_use(reads.size());
  for (size_t reg = 0; reg < reads.size(); ++reg)
    single_use[reg] = reads[reg] == 1 && writes[reg] == 1;
  for (BasicBlock& block : body.blocks) {
    split_vector_loads(block);
    for (const Node& node : take_nodes(block)) {
      block.push_back(node);
      if (!accepts_memory_operand(node, config)) continue;
      const std::optional<size_t> position = find_load_for(block, block.size() - 1, single_use);
      if (!position) continue;
      const Node& load = block[*position];
      Node& user = block.back();
      user.loaded_source = user.source_slots[0] == Operand{load.destination_slots[0]} ? 0 : 1;
      user.source_slots[user.loaded_source] = load.source_slots[0];
      user.access = load.access;
      block.erase(block.begin() + static_cast<ptrdiff_t>(*position));
    }
  }
}

}  // namespace warpsim
