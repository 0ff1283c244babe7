#pragma once

#include <cstdint>
#include <vector>

#include "support/short_list.h"

namespace warpsim {

/// For each node, those that it has an edge to.
using Graph = std::vector<ShortList>;
inline constexpr uint32_t kNoNode = ~0U;

Graph reversed(const Graph& graph);

/// The nodes that `root` reaches, each after its descendants.
std::vector<uint32_t> postorder(const Graph& graph, uint32_t root);

/// The root is its own. kNoNode for a node that the root does not reach.
std::vector<uint32_t> immediate_dominators(const Graph& graph, uint32_t root);

/// The sets of nodes that all reach each other and nothing else.
std::vector<std::vector<uint32_t>> closed_components(const Graph& graph);

/// Tells whether every path from the root to one node passes another.
class Dominance {
 public:
  Dominance(const Graph& graph, uint32_t root);

  [[nodiscard]] bool reaches(uint32_t node) const { return sizes_[node] != 0; }
  /// The root must reach `below`. A node dominates itself.
  [[nodiscard]] bool dominates(uint32_t above, uint32_t below) const {
    return ranks_[above] - ranks_[below] < sizes_[above];
  }

 private:
  // By node: its place in a postorder of the dominator tree, and the size of its subtree.
  std::vector<uint32_t> ranks_;
  std::vector<uint32_t> sizes_;
};

}  // namespace warpsim
