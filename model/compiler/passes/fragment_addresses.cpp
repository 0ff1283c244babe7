#include "compiler/passes/fragment_addresses.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include "compiler/ir/flow_graph.h"
#include "compiler/ir/rewriter.h"

namespace warpsim {
namespace {

bool is_word_arithmetic(const Node& node) {
  const Operation& operation = node.operation;
  if (operation.opcode == Opcode::kReadSpecial)
    return operation.variant_as<Special>() == Special::kLane;
  return operation.opcode < Opcode::kStep && node.destination_count == 1 && !node.is_move();
}

/// (base + literal) + lane becomes (base + lane) + literal.
void add_literal_last(Node& node, Rewriter& rewriter) {
  if (!node.shareable || !is_plain(node, Opcode::kAdd, 32)) return;
  const Node* sum = rewriter.maker_of(node.source_slots[0]);
  if (sum == nullptr || !is_plain(*sum, Opcode::kAdd, 32) || !rewriter.known(sum->source_slots[1]))
    return;
  const Operand moved =
      result_of(rewriter.emit({Opcode::kAdd}, {sum->source_slots[0], node.source_slots[1]}));
  node.become({Opcode::kAdd}, {moved, sum->source_slots[1]});
}

/// Returns the nodes that it has replaced with moves, without repeats.
BasicBlock take_invariants(Body& body) {
  using Sources = std::vector<std::pair<bool, uint32_t>>;
  std::map<std::tuple<Opcode, Type, Sources>, uint32_t> results;
  // By the register that a node had, the one that now holds its value.
  std::map<uint32_t, uint32_t> shared;
  BasicBlock taken;
  for_each_node(body, [&](Node& node) {
    if (!node.shareable || node.guard != Guard::kAlways || !is_word_arithmetic(node)) return;
    Node copy = node;
    Sources sources;
    for (Operand& source : copy.sources()) {
      if (!source.uniform && !shared.contains(source.index)) return;
      if (!source.uniform) source.index = shared[source.index];
      sources.emplace_back(source.uniform, source.index);
    }
    const auto [result, added] =
        results.try_emplace({node.operation.opcode, node.operation.type, sources});
    if (added) {
      copy.destination_slots[0] = result->second = body.new_register();
      taken.push_back(copy);
    }
    shared[node.destination_slots[0]] = result->second;
    node.become({Opcode::kMove}, {Operand{result->second}});
  });
  return taken;
}

}  // namespace

bool share_fragment_addresses(Body& body, UniformPool& uniforms) {
  const BasicBlock invariants = take_invariants(body);
  if (invariants.empty()) return false;
  // The first block may be the head of a loop.
  if (loop_depths(body)[0] != 0) prepend_empty_block(body);
  body.blocks[0].insert(body.blocks[0].begin(), invariants.begin(), invariants.end());
  Rewriter rewriter(body, uniforms);
  rewriter.run([&rewriter](Node& node) { add_literal_last(node, rewriter); });
  return true;
}

}  // namespace warpsim
