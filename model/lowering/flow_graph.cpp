#include "lowering/flow_graph.h"

#include <algorithm>
#include <utility>

namespace warpsim {
namespace {

using Graph = std::vector<std::vector<uint32_t>>;

/// A trap does not count: it stops the whole kernel, so it need not keep lanes from rejoining.
bool leaves_function(const Node& node) {
  const Opcode opcode = node.operation.opcode;
  return node.guard == Guard::kAlways && (opcode == Opcode::kExit || opcode == Opcode::kReturn);
}

Node* final_branch(BasicBlock& block) {
  return !block.empty() && block.back().operation.opcode == Opcode::kBranch ? &block.back()
                                                                            : nullptr;
}

uint32_t first_nonempty(const Body& body, uint32_t block) {
  while (body.blocks[block].empty()) ++block;
  return block;
}

/// The block is one unconditional branch, and no branch leads to it.
bool only_jumps(Body& body, uint32_t block) {
  const Node* jump = final_branch(body.blocks[block]);
  if (jump == nullptr || jump->guard != Guard::kAlways || body.blocks[block].size() != 1)
    return false;
  return std::none_of(body.blocks.begin(), body.blocks.end(), [block](BasicBlock& other) {
    return final_branch(other) != nullptr && other.back().target == block;
  });
}

/// Has one more node than the body has blocks: the way out of the function.
Graph forward_graph(const Body& body) {
  const auto count = static_cast<uint32_t>(body.blocks.size());
  Graph graph(count + 1);
  for (uint32_t block = 0; block < count; ++block) {
    graph[block] = successors(body, block);
    if (graph[block].empty()) graph[block] = {count};
  }
  return graph;
}

Graph reversed(const Graph& graph) {
  Graph result(graph.size());
  for (uint32_t from = 0; from < graph.size(); ++from) {
    for (const uint32_t to : graph[from]) result[to].push_back(from);
  }
  return result;
}

/// The nodes that `root` reaches without going on from `boundary`, each after its descendants.
std::vector<uint32_t> postorder(const Graph& graph, uint32_t root, uint32_t boundary = kNoPc) {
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

/// Cooper, Harvey and Kennedy's iteration, from the way out. kNoPc where that cannot be reached.
std::vector<uint32_t> immediate_post_dominators(const Graph& forward, const Graph& backward) {
  const auto way_out = static_cast<uint32_t>(forward.size() - 1);
  const std::vector<uint32_t> order = postorder(backward, way_out);
  std::vector<size_t> rank(forward.size());
  for (size_t i = 0; i < order.size(); ++i) rank[order[i]] = i;

  std::vector<uint32_t> dominator(forward.size(), kNoPc);
  dominator[way_out] = way_out;
  const auto common = [&](uint32_t a, uint32_t b) {
    while (a != b) {
      uint32_t& lower = rank[a] < rank[b] ? a : b;
      lower = dominator[lower];
    }
    return a;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (auto node = std::next(order.rbegin()); node != order.rend(); ++node) {
      uint32_t found = kNoPc;
      for (const uint32_t next : forward[*node]) {
        if (dominator[next] != kNoPc) found = found == kNoPc ? next : common(found, next);
      }
      changed |= std::exchange(dominator[*node], found) != found;
    }
  }
  return dominator;
}

bool may_observe_other_threads(const Node& node) {
  const Opcode opcode = node.operation.opcode;
  return (opcode == Opcode::kLoad && node.access.coherent) || opcode == Opcode::kAtomic ||
         opcode == Opcode::kFence || opcode == Opcode::kSleep || opcode == Opcode::kCall;
}

}  // namespace

std::vector<uint32_t> successors(const Body& body, uint32_t block) {
  const BasicBlock& nodes = body.blocks[block];
  if (block + 1 == body.blocks.size() || (!nodes.empty() && leaves_function(nodes.back())))
    return {};
  if (nodes.empty() || nodes.back().operation.opcode != Opcode::kBranch) return {block + 1};
  if (nodes.back().guard == Guard::kAlways) return {nodes.back().target};
  return {nodes.back().target, block + 1};
}

void simplify_branches(Body& body) {
  for (uint32_t block = 0; block < body.blocks.size(); ++block) {
    Node* branch = final_branch(body.blocks[block]);
    if (branch == nullptr) continue;
    const uint32_t target = first_nonempty(body, branch->target);
    const Node& first = body.blocks[target].front();
    if (leaves_function(first)) {
      branch->operation = first.operation;
    } else if (target == first_nonempty(body, block + 1)) {
      body.blocks[block].pop_back();
    } else if (branch->guard != Guard::kAlways && only_jumps(body, block + 1) &&
               target == first_nonempty(body, block + 2)) {
      // clang ends loops with a branch over a jump.
      branch->guard = opposite(branch->guard);
      branch->target = body.blocks[block + 1].back().target;
      body.blocks[block + 1].clear();
    }
  }
  std::vector<bool> reached(body.blocks.size() + 1);
  for (const uint32_t block : postorder(forward_graph(body), 0)) reached[block] = true;
  for (size_t block = 0; block < body.blocks.size(); ++block) {
    if (!reached[block]) body.blocks[block].clear();
  }
}

void annotate_branches(Body& body) {
  const Graph forward = forward_graph(body);
  const Graph backward = reversed(forward);
  const std::vector<uint32_t> dominators = immediate_post_dominators(forward, backward);
  std::vector<bool> observes(body.blocks.size());
  for (size_t block = 0; block < body.blocks.size(); ++block) {
    observes[block] = std::any_of(body.blocks[block].begin(), body.blocks[block].end(),
                                  may_observe_other_threads);
  }
  for (uint32_t block = 0; block < body.blocks.size(); ++block) {
    Node* branch = final_branch(body.blocks[block]);
    if (branch == nullptr) continue;
    branch->rejoin = dominators[block] < body.blocks.size() ? dominators[block] : kNoPc;
    if (branch->target > block) continue;
    for (const uint32_t in_loop : postorder(backward, block, branch->target)) {
      branch->may_spin = branch->may_spin || observes[in_loop];
    }
  }
}

}  // namespace warpsim
