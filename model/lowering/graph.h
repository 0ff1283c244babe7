#pragma once

#include <cstdint>
#include <vector>

namespace warpsim {

/// For each node, those that it has an edge to.
using Graph = std::vector<std::vector<uint32_t>>;
inline constexpr uint32_t kNoNode = ~0U;

Graph reversed(const Graph& graph);

/// The nodes that `root` reaches without going on from `boundary`, each after its descendants.
std::vector<uint32_t> postorder(const Graph& graph, uint32_t root, uint32_t boundary = kNoNode);

/// The root is its own. kNoNode for a node that the root does not reach.
std::vector<uint32_t> immediate_dominators(const Graph& graph, uint32_t root);

}  // namespace warpsim
