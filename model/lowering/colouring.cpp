#include "lowering/colouring.h"

#include <algorithm>
#include <numeric>

#include "lowering/liveness.h"

namespace warpsim {
namespace {

constexpr uint32_t kUncoloured = ~0U;

class InterferenceGraph {
 public:
  explicit InterferenceGraph(const Body& body)
      : neighbours_(body.register_count()), leader_(body.register_count()) {
    std::iota(leader_.begin(), leader_.end(), 0);
    std::vector<RegisterSet> at_end = live_at_block_ends(body);
    for (size_t block = 0; block < body.blocks.size(); ++block) {
      for (auto node = body.blocks[block].rbegin(); node != body.blocks[block].rend(); ++node) {
        add_edges(*node, at_end[block]);
        step_back(*node, at_end[block]);
      }
    }
  }

  uint32_t leader(uint32_t reg) {
    while (leader_[reg] != reg) reg = leader_[reg] = leader_[leader_[reg]];
    return reg;
  }

  /// May hold duplicates, and registers that have since been merged into others.
  [[nodiscard]] const std::vector<uint32_t>& neighbours(uint32_t reg) const {
    return neighbours_[reg];
  }

  void merge_unless_neighbours(uint32_t a, uint32_t b) {
    a = leader(a);
    b = leader(b);
    if (neighbours_[a].size() < neighbours_[b].size()) std::swap(a, b);
    std::vector<uint32_t>& fewer = neighbours_[b];
    if (a == b ||
        std::any_of(fewer.begin(), fewer.end(), [&](uint32_t n) { return leader(n) == a; })) {
      return;
    }
    neighbours_[a].insert(neighbours_[a].end(), fewer.begin(), fewer.end());
    fewer = {};
    leader_[b] = a;
  }

 private:
  void add_edges(const Node& node, const RegisterSet& live) {
    for (const uint32_t written : node.destinations()) {
      if (written < kFirstVirtualRegister) continue;
      for (const uint32_t other : live) {
        // After a copy both sides hold one value, so they may share a register.
        if (other == written || (node.is_copy() && other == node.source_slots[0].index)) continue;
        neighbours_[written].push_back(other);
        neighbours_[other].push_back(written);
      }
    }
  }

  std::vector<std::vector<uint32_t>> neighbours_;
  std::vector<uint32_t> leader_;
};

void merge_copies(const Body& body, InterferenceGraph& graph) {
  for (const BasicBlock& block : body.blocks) {
    for (const Node& node : block) {
      const uint32_t to = node.destination_slots[0];
      const uint32_t from = node.source_slots[0].index;
      if (node.is_copy() && std::min(to, from) >= kFirstVirtualRegister &&
          body.is_predicate[to] == body.is_predicate[from]) {
        graph.merge_unless_neighbours(to, from);
      }
    }
  }
}

}  // namespace

Colouring colour_registers(const Body& body, uint32_t predicates) {
  InterferenceGraph graph(body);
  merge_copies(body, graph);

  Colouring result{std::vector<uint32_t>(body.register_count(), kUncoloured), predicates,
                   predicates};
  std::vector<bool> taken;
  const auto colour = [&](uint32_t reg) {
    const uint32_t leader = graph.leader(reg);
    if (reg >= kFirstVirtualRegister && result.colour_of[leader] == kUncoloured) {
      taken.assign(result.colours + 1, false);
      for (const uint32_t neighbour : graph.neighbours(leader)) {
        const uint32_t used = result.colour_of[graph.leader(neighbour)];
        if (used != kUncoloured) taken[used] = true;
      }
      uint32_t free = body.is_predicate[leader] ? 0 : predicates;
      while (taken[free]) ++free;
      result.colour_of[leader] = free;
      result.colours = std::max(result.colours, free + 1);
    }
    result.colour_of[reg] = result.colour_of[leader];
  };
  // Compilers write nearly single-assignment code, for which the order of definition is optimal.
  for (const BasicBlock& block : body.blocks) {
    for (const Node& node : block) {
      for_each_read(node, colour);
      for (const uint32_t reg : node.destinations()) colour(reg);
    }
  }
  return result;
}

}  // namespace warpsim
