#include "cudart/graph.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace warpsim::cudart {

CUgraph_st& GraphBook::operator[](cudaGraph_t graph) const {
  require(graphs.contains(graph));
  return *graph;
}

CUgraphNode_st& GraphBook::operator[](cudaGraphNode_t node) const {
  require(nodes.contains(node));
  return *node;
}

}  // namespace warpsim::cudart

cudaGraphNodeType CUgraphNode_st::type() const {
  constexpr std::array kTypes{
      cudaGraphNodeTypeKernel,    cudaGraphNodeTypeMemcpy,      cudaGraphNodeTypeMemset,
      cudaGraphNodeTypeHost,      cudaGraphNodeTypeGraph,       cudaGraphNodeTypeEmpty,
      cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeEventRecord, cudaGraphNodeTypeMemAlloc,
      cudaGraphNodeTypeMemFree,   cudaGraphNodeTypeKernel};
  static_assert(kTypes.size() == std::variant_size_v<warpsim::cudart::Action>);
  return kTypes[action.index()];
}

CUgraph_st::CUgraph_st(warpsim::cudart::GraphBook& book) : book_(book) { book.graphs.insert(this); }

CUgraph_st::~CUgraph_st() {
  for (CUgraphNode_st& node : nodes) book_.nodes.erase(&node);
  book_.graphs.erase(this);
}

std::shared_ptr<CUgraph_st> CUgraph_st::copy() const {
  auto graph = std::make_shared<CUgraph_st>(book_);
  graph->user_objects = user_objects;
  std::unordered_map<const CUgraphNode_st*, cudaGraphNode_t> twins;
  for (const CUgraphNode_st& node : nodes) {
    CUgraphNode_st& twin = *(twins[&node] = &graph->add(node.action, {}));
    twin.original_id = node.id;
    if (auto* child = std::get_if<warpsim::cudart::ChildAction>(&twin.action))
      child->graph = child->graph->copy();
  }
  for (const CUgraphNode_st& node : nodes) {
    for (cudaGraphNode_t before : node.dependencies) link(*twins[before], *twins[&node]);
  }
  return graph;
}

void CUgraph_st::check_nodes(std::span<const cudaGraphNode_t> others) const {
  std::unordered_set<cudaGraphNode_t> seen;
  for (cudaGraphNode_t node : others)
    warpsim::cudart::require(book_[node].graph == this && seen.insert(node).second);
}

CUgraphNode_st& CUgraph_st::add(warpsim::cudart::Action action,
                                std::span<const cudaGraphNode_t> after) {
  check_nodes(after);
  CUgraphNode_st& node =
      nodes.emplace_back(CUgraphNode_st{this, ++book_.last_id, 0, std::move(action)});
  book_.nodes.insert(&node);
  for (cudaGraphNode_t before : after) link(*before, node);
  return node;
}

void CUgraph_st::remove(CUgraphNode_st& node) {
  for (cudaGraphNode_t before : node.dependencies) std::erase(before->dependents, &node);
  for (cudaGraphNode_t next : node.dependents) std::erase(next->dependencies, &node);
  book_.nodes.erase(&node);
  nodes.remove_if([&node](const CUgraphNode_st& other) { return &other == &node; });
}

void CUgraph_st::link(CUgraphNode_st& from, CUgraphNode_st& to) {
  from.dependents.push_back(&to);
  to.dependencies.push_back(&from);
}

void CUgraph_st::unlink(CUgraphNode_st& from, CUgraphNode_st& to) {
  std::erase(from.dependents, &to);
  std::erase(to.dependencies, &from);
}

// Of those that could come next it takes the oldest, so a capture keeps the order of its calls.
std::vector<cudaGraphNode_t> CUgraph_st::in_order() {
  std::map<uint64_t, cudaGraphNode_t> free_to_go;
  std::unordered_map<cudaGraphNode_t, size_t> placed_dependencies;
  for (CUgraphNode_st& node : nodes) {
    if (node.dependencies.empty()) free_to_go[node.id] = &node;
  }
  std::vector<cudaGraphNode_t> order;
  while (!free_to_go.empty()) {
    order.push_back(free_to_go.extract(free_to_go.begin()).mapped());
    for (cudaGraphNode_t next : order.back()->dependents) {
      if (++placed_dependencies[next] == next->dependencies.size()) free_to_go[next->id] = next;
    }
  }
  return order;
}

std::unordered_set<cudaGraphNode_t> CUgraph_st::ancestry(std::vector<cudaGraphNode_t> last) {
  std::unordered_set<cudaGraphNode_t> found;
  while (!last.empty()) {
    cudaGraphNode_t node = last.back();
    last.pop_back();
    if (found.insert(node).second)
      last.insert(last.end(), node->dependencies.begin(), node->dependencies.end());
  }
  return found;
}

bool CUgraph_st::has_memory_nodes() const {
  return std::ranges::any_of(
      nodes, [](const CUgraphNode_st& node) { return node.type() >= cudaGraphNodeTypeMemAlloc; });
}
