#include "lowering/flow_graph.h"

#include <algorithm>

namespace warpsim {
namespace {

/// A trap does not count: it stops the whole kernel, so it need not keep lanes from rejoining.
bool leaves_function(const Node& node) {
  const Opcode opcode = node.operation.opcode;
  return node.guard == Guard::kAlways && (opcode == Opcode::kExit || opcode == Opcode::kReturn);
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

}  // namespace

std::vector<uint32_t> successors(const Body& body, uint32_t block) {
  const BasicBlock& nodes = body.blocks[block];
  if (block + 1 == body.blocks.size() || (!nodes.empty() && leaves_function(nodes.back())))
    return {};
  if (nodes.empty() || nodes.back().operation.opcode != Opcode::kBranch) return {block + 1};
  if (nodes.back().guard == Guard::kAlways) return {nodes.back().target};
  return {nodes.back().target, block + 1};
}

Graph forward_graph(const Body& body) {
  const auto count = static_cast<uint32_t>(body.blocks.size());
  Graph graph(count + 1);
  for (uint32_t block = 0; block < count; ++block) {
    graph[block] = successors(body, block);
    if (graph[block].empty()) graph[block] = {count};
  }
  return graph;
}

Node* final_branch(BasicBlock& block) {
  return !block.empty() && block.back().operation.opcode == Opcode::kBranch ? &block.back()
                                                                            : nullptr;
}

void simplify_branches(Body& body) {
  // Backwards, so that a chain of jumps to an exit collapses whole.
  for (auto block = static_cast<uint32_t>(body.blocks.size()); block-- > 0;) {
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

}  // namespace warpsim
