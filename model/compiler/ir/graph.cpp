#include "compiler/ir/graph.h"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>

namespace warpsim {
namespace {

/// Calls `enter(node, parent)` and later `leave(node)` for each node that it newly marks as seen.
template <class Enter, class Leave>
void search_depth_first(const Graph& graph, uint32_t root, std::vector<bool>& seen, Enter enter,
                        Leave leave) {
  std::vector<std::pair<uint32_t, size_t>> stack{{root, 0}};
  seen[root] = true;
  enter(root, root);
  while (!stack.empty()) {
    const uint32_t top = stack.back().first;
    const size_t edge = stack.back().second++;
    if (edge == graph[top].size()) {
      leave(top);
      stack.pop_back();
    } else if (const uint32_t next = graph[top][edge]; !seen[next]) {
      seen[next] = true;
      enter(next, top);
      stack.emplace_back(next, 0);
    }
  }
}

void append_postorder(const Graph& graph, uint32_t root, std::vector<bool>& seen,
                      std::vector<uint32_t>& order) {
  search_depth_first(
      graph, root, seen, [](uint32_t /*node*/, uint32_t /*parent*/) {},
      [&](uint32_t node) { order.push_back(node); });
}

/// The forest of Lengauer and Tarjan's algorithm. Nodes go by their numbers in preorder.
class SemidominatorForest {
 public:
  explicit SemidominatorForest(size_t size) : semidominators(size), ancestors_(size, kNoNode) {
    std::iota(semidominators.begin(), semidominators.end(), 0);
    least_ = semidominators;
  }

  void link(uint32_t parent, uint32_t node) { ancestors_[node] = parent; }

  /// The node with the earliest semidominator on the way up from `node`, its tree's root apart.
  uint32_t least_above(uint32_t node) {
    for (uint32_t on = node; ancestors_[on] != kNoNode && ancestors_[ancestors_[on]] != kNoNode;
         on = ancestors_[on])
      path_.push_back(on);
    for (; !path_.empty(); path_.pop_back()) {
      const uint32_t on = path_.back();
      const uint32_t above = ancestors_[on];
      if (semidominators[least_[above]] < semidominators[least_[on]]) least_[on] = least_[above];
      ancestors_[on] = ancestors_[above];
    }
    return least_[node];
  }

  std::vector<uint32_t> semidominators;

 private:
  std::vector<uint32_t> ancestors_;
  std::vector<uint32_t> least_;
  std::vector<uint32_t> path_;
};

}  // namespace

Graph reversed(const Graph& graph) {
  Graph result(graph.size());
  for (uint32_t from = 0; from < graph.size(); ++from) {
    for (const uint32_t to : graph[from]) result[to].push_back(from);
  }
  return result;
}

std::vector<uint32_t> postorder(const Graph& graph, uint32_t root) {
  std::vector<bool> seen(graph.size());
  std::vector<uint32_t> order;
  append_postorder(graph, root, seen, order);
  return order;
}

// Lengauer and Tarjan's, since simpler ones are quadratic where many branches share a target.
std::vector<uint32_t> immediate_dominators(const Graph& graph, uint32_t root) {
  std::vector<uint32_t> numbers(graph.size(), kNoNode);
  std::vector<uint32_t> nodes;
  std::vector<uint32_t> parents;
  std::vector<bool> seen(graph.size());
  const auto number = [&](uint32_t node, uint32_t parent) {
    numbers[node] = static_cast<uint32_t>(nodes.size());
    nodes.push_back(node);
    parents.push_back(numbers[parent]);
  };
  search_depth_first(graph, root, seen, number, [](uint32_t /*node*/) {});

  const Graph predecessors = reversed(graph);
  SemidominatorForest forest(nodes.size());
  std::vector<uint32_t>& semi = forest.semidominators;
  Graph semidominated(nodes.size());
  std::vector<uint32_t> above(nodes.size());
  for (auto i = static_cast<uint32_t>(nodes.size()); i-- > 1;) {
    for (const uint32_t before : predecessors[nodes[i]]) {
      if (seen[before]) semi[i] = std::min(semi[i], semi[forest.least_above(numbers[before])]);
    }
    semidominated[semi[i]].push_back(i);
    forest.link(parents[i], i);
    for (const uint32_t waiting : std::exchange(semidominated[parents[i]], {})) {
      const uint32_t least = forest.least_above(waiting);
      above[waiting] = semi[least] < semi[waiting] ? least : parents[i];
    }
  }
  std::vector<uint32_t> dominators(graph.size(), kNoNode);
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    if (above[i] != semi[i]) above[i] = above[above[i]];
    dominators[nodes[i]] = nodes[above[i]];
  }
  return dominators;
}

// Kosaraju's: against the edges, in reverse postorder, each search finds one component.
std::vector<std::vector<uint32_t>> closed_components(const Graph& graph) {
  std::vector<bool> seen(graph.size());
  std::vector<uint32_t> order;
  for (uint32_t root = 0; root < graph.size(); ++root) {
    if (!seen[root]) append_postorder(graph, root, seen, order);
  }
  seen.flip();
  const Graph backward = reversed(graph);
  std::vector<std::vector<uint32_t>> closed;
  for (auto first = order.rbegin(); first != order.rend(); ++first) {
    if (seen[*first]) continue;
    std::vector<uint32_t> component;
    append_postorder(backward, *first, seen, component);
    // An edge out of it leads to a component that is yet to be found.
    const auto stays_inside = [&](uint32_t node) {
      return std::all_of(graph[node].begin(), graph[node].end(),
                         [&](uint32_t to) { return seen[to]; });
    };
    if (std::all_of(component.begin(), component.end(), stays_inside))
      closed.push_back(std::move(component));
  }
  return closed;
}

Dominance::Dominance(const Graph& graph, uint32_t root)
    : ranks_(graph.size()), sizes_(graph.size()) {
  const std::vector<uint32_t> dominators = immediate_dominators(graph, root);
  Graph tree(graph.size());
  for (uint32_t node = 0; node < graph.size(); ++node) {
    if (node != root && dominators[node] != kNoNode) tree[dominators[node]].push_back(node);
  }
  uint32_t rank = 0;
  for (const uint32_t node : postorder(tree, root)) {
    ranks_[node] = rank++;
    ++sizes_[node];
    if (node != root) sizes_[dominators[node]] += sizes_[node];
  }
}

}  // namespace warpsim
