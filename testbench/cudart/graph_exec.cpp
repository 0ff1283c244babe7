#include "cudart/graph_exec.h"

#include <utility>

namespace warpsim::cudart {
namespace {

/// A node of an executable graph, and the one that is to update it.
using NodePair = std::pair<cudaGraphNode_t, cudaGraphNode_t>;

std::vector<cudaGraphNode_t> sinks_of(CUgraph_st& graph) {
  std::vector<cudaGraphNode_t> sinks;
  for (CUgraphNode_st& node : graph.nodes) {
    if (node.dependents.empty()) sinks.push_back(&node);
  }
  return sinks;
}

/// As in CUDA, sinks pair up in the order they were added, and dependencies likewise.
cudaGraphExecUpdateResultInfo pair_nodes(CUgraph_st& own, CUgraph_st& other,
                                         std::vector<NodePair>& pairs) {
  constexpr cudaGraphExecUpdateResult kShape = cudaGraphExecUpdateErrorTopologyChanged;
  if (own.nodes.size() != other.nodes.size() || other.in_order().size() != other.nodes.size())
    return {kShape, nullptr, nullptr};
  std::unordered_map<cudaGraphNode_t, cudaGraphNode_t> partners;
  std::vector<NodePair> unvisited;
  const auto pair_up = [&](const auto& own_nodes, const auto& other_nodes) {
    if (own_nodes.size() != other_nodes.size()) return false;
    for (size_t i = 0; i < own_nodes.size(); ++i) {
      const auto [partner, is_new] = partners.try_emplace(own_nodes[i], other_nodes[i]);
      if (partner->second != other_nodes[i]) return false;
      if (is_new) unvisited.emplace_back(*partner);
    }
    return true;
  };
  if (const auto sinks = sinks_of(other); !pair_up(sinks_of(own), sinks))
    return {kShape, sinks.back(), nullptr};
  while (!unvisited.empty()) {
    const auto [mine, theirs] = unvisited.back();
    unvisited.pop_back();
    if (mine->type() != theirs->type())
      return {cudaGraphExecUpdateErrorNodeTypeChanged, theirs, nullptr};
    if (!pair_up(mine->dependencies, theirs->dependencies)) return {kShape, theirs, nullptr};
    if (const auto* child = std::get_if<ChildAction>(&mine->action)) {
      const cudaGraphExecUpdateResultInfo info =
          pair_nodes(*child->graph, *std::get<ChildAction>(theirs->action).graph, pairs);
      if (info.result != cudaGraphExecUpdateSuccess) return info;
    } else {
      pairs.emplace_back(mine, theirs);
    }
  }
  return {};
}

}  // namespace
}  // namespace warpsim::cudart

CUgraphExec_st::CUgraphExec_st(const CUgraph_st& original, unsigned long long flags)
    : graph(original.copy()), flags(flags) {
  take_in(*graph);
}

CUgraphExec_st::~CUgraphExec_st() {
  for (const auto& object : user_objects_) object->uses.push_back(last);
}

void CUgraphExec_st::take_in(CUgraph_st& part) {
  warpsim::cudart::require(part.in_order().size() == part.nodes.size());
  for (const auto& entry : part.user_objects) user_objects_.push_back(entry.first);
  for (CUgraphNode_st& node : part.nodes) {
    twins_[node.original_id] = &node;
    if (const auto* child = std::get_if<warpsim::cudart::ChildAction>(&node.action))
      take_in(*child->graph);
  }
}

CUgraphNode_st& CUgraphExec_st::twin_of(const CUgraphNode_st& original) {
  warpsim::cudart::require(twins_.contains(original.id));
  return *twins_[original.id];
}

void CUgraphExec_st::replace(CUgraphNode_st& twin, warpsim::cudart::Action action) {
  using namespace warpsim::cudart;
  require(action.index() == twin.action.index());
  if (const auto* child = std::get_if<ChildAction>(&twin.action)) {
    require(update(*child->graph, *std::get<ChildAction>(action).graph).result ==
            cudaGraphExecUpdateSuccess);
  } else {
    twin.action = std::move(action);
  }
}

cudaGraphExecUpdateResultInfo CUgraphExec_st::update(CUgraph_st& own, CUgraph_st& other) {
  std::vector<warpsim::cudart::NodePair> pairs;
  const cudaGraphExecUpdateResultInfo info = warpsim::cudart::pair_nodes(own, other, pairs);
  if (info.result != cudaGraphExecUpdateSuccess) return info;
  for (const auto& [mine, theirs] : pairs) mine->action = theirs->action;
  return info;
}
