#include "lowering/graph.h"

#include <cstddef>
#include <iterator>
#include <utility>

namespace warpsim {

Graph reversed(const Graph& graph) {
  Graph result(graph.size());
  for (uint32_t from = 0; from < graph.size(); ++from) {
    for (const uint32_t to : graph[from]) result[to].push_back(from);
  }
  return result;
}

std::vector<uint32_t> postorder(const Graph& graph, uint32_t root, uint32_t boundary) {
  std::vector<uint32_t> order;
  std::vector<bool> seen(graph.size());
  std::vector<std::pair<uint32_t, size_t>> stack{{root, 0}};
  seen[root] = true;
  while (!stack.empty()) {
    const uint32_t node = stack.back().first;
    const size_t edge = stack.back().second++;
    if (node == boundary || edge == graph[node].size()) {
      order.push_back(node);
      stack.pop_back();
    } else if (const uint32_t next = graph[node][edge]; !seen[next]) {
      seen[next] = true;
      stack.emplace_back(next, 0);
    }
  }
  return order;
}

// Cooper, Harvey and Kennedy's iteration.
std::vector<uint32_t> immediate_dominators(const Graph& graph, uint32_t root) {
  const Graph predecessors = reversed(graph);
  const std::vector<uint32_t> order = postorder(graph, root);
  std::vector<size_t> rank(graph.size());
  for (size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;

  std::vector<uint32_t> dominator(graph.size(), kNoNode);
  dominator[root] = root;
  const auto common = [&](uint32_t a, uint32_t b) {
    while (a != b) {
      uint32_t& lower = rank[a] < rank[b] ? a : b;
      lower = dominator[lower];
    }
    return a;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (auto node = std::next(order.rbegin()); node != order.rend(); ++node) {
      uint32_t found = kNoNode;
      for (const uint32_t before : predecessors[*node]) {
        if (dominator[before] != kNoNode) found = found == kNoNode ? before : common(found, before);
      }
      changed |= std::exchange(dominator[*node], found) != found;
    }
  }
  return dominator;
}

}  // namespace warpsim
