#include "compiler/passes/accumulators.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "compiler/ir/flow_graph.h"

namespace warpsim {
namespace {

/// Compilers move accumulators about, and pack and unpack them, where ptxas makes no code of it.
/// They also keep an array of them in local memory, if its loops are not unrolled.
bool only_moves_accumulators(const Node& node) {
  const Opcode opcode = node.operation.opcode;
  return opcode == Opcode::kGroupMultiply || opcode == Opcode::kMove ||
         opcode == Opcode::kShiftRight || opcode == Opcode::kInsertBits ||
         opcode == Opcode::kPermuteBytes ||
         (opcode == Opcode::kStore && node.access.space == Space::kLocal);
}

/// The results of wgmma that may not have been waited for.
class Unawaited {
 public:
  /// Returns the tags of those that the node reads.
  std::set<uint16_t> pass(const Node& node, const UniformPool& uniforms) {
    const Opcode opcode = node.operation.opcode;
    if ((opcode == Opcode::kCommit || opcode == Opcode::kAwait) &&
        node.operation.variant_as<Token>() == Token::kMultiply) {
      const uint32_t left = opcode == Opcode::kAwait
                                ? uniforms.literal_value(node.source_slots[0]).value_or(0)
                                : UINT32_MAX;
      for (auto& [result, commits] : commits_) commits += opcode == Opcode::kCommit ? 1 : 0;
      std::erase_if(commits_, [left](const auto& entry) { return entry.second > left; });
      return {};
    }

    std::map<uint16_t, uint32_t> read;
    for_each_read(node, [&](uint32_t reg) {
      for (auto entry = first_of(reg); entry != first_of(reg + 1); ++entry)
        read.emplace(entry->first.second, entry->second);
    });
    if (opcode == Opcode::kGroupMultiply) read = {{node.product.tag, 0}};
    const bool hands_on = only_moves_accumulators(node);
    for (const uint32_t reg : node.destinations()) {
      if (node.overwrites()) commits_.erase(first_of(reg), first_of(reg + 1));
      for (const auto& [tag, commits] : read) {
        if (hands_on) include({reg, tag}, commits);
      }
    }
    std::set<uint16_t> tags;
    for (const auto& [tag, commits] : read) {
      if (!hands_on) tags.insert(tag);
    }
    return tags;
  }

  /// Returns whether that changed it.
  bool include(const Unawaited& other) {
    bool changed = false;
    for (const auto& [result, commits] : other.commits_) changed |= include(result, commits);
    return changed;
  }

 private:
  /// A register, and the tag of the wgmma.
  using Result = std::pair<uint32_t, uint16_t>;

  std::map<Result, uint32_t>::iterator first_of(uint32_t reg) {
    return commits_.lower_bound({reg, 0});
  }

  bool include(Result result, uint32_t commits) {
    const auto [entry, added] = commits_.emplace(result, commits);
    return std::exchange(entry->second, std::min(entry->second, commits)) > commits || added;
  }

  /// The fewest commits that there can have been since each.
  std::map<Result, uint32_t> commits_;
};

std::vector<Unawaited> unawaited_at_block_starts(const Body& body, const UniformPool& uniforms) {
  std::vector<Unawaited> at_start(body.blocks.size());
  std::set<uint32_t> stale;
  for (uint32_t block = 0; block < body.blocks.size(); ++block) stale.insert(block);
  while (!stale.empty()) {
    const uint32_t block = stale.extract(stale.begin()).value();
    Unawaited results = at_start[block];
    for (const Node& node : body.blocks[block]) results.pass(node, uniforms);
    for (const uint32_t next : successors(body, block)) {
      if (next != kNoNode && at_start[next].include(results)) stale.insert(next);
    }
  }

  return at_start;
}

}  // namespace

void check_early_reads(Body& body, UniformPool& uniforms) {
  if (!contains(body, Opcode::kGroupMultiply)) return;
  std::vector<Unawaited> at_start = unawaited_at_block_starts(body, uniforms);
  for (size_t index = 0; index < body.blocks.size(); ++index) {
    BasicBlock& block = body.blocks[index];
    std::set<uint16_t> checked;
    for (const Node& node : take_nodes(block)) {
      if (keeps_its_place(node)) checked.clear();
      for (const uint16_t tag : at_start[index].pass(node, uniforms)) {
        if (checked.contains(tag)) continue;
        Node& check =
            block.emplace_back(node_beside(node, {Opcode::kCheckAwaited}, {uniforms.literal(tag)}));
        check.guard = node.guard;
        check.guard_register = node.guard_register;
        if (node.guard == Guard::kAlways) checked.insert(tag);
      }
      block.push_back(node);
    }
  }
}

}  // namespace warpsim
