#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iomanip>

#include "cudart/runtime.h"
#include "driver/diagnostics.h"

// A graph's shape. Every edge is a whole dependency, whatever data the program gives it.
namespace warpsim::cudart {
namespace {

/// Gives the length of a list or, where there is room, as much of it as fits.
template <class T>
void give_list(const std::vector<T>& list, T* room, size_t* count) {
  require(count != nullptr && (room == nullptr || *count != 0));
  for (size_t i = 0; room != nullptr && i < *count; ++i) room[i] = i < list.size() ? list[i] : T{};
  *count = room != nullptr ? std::min(*count, list.size()) : list.size();
}

void give_neighbours(const std::vector<cudaGraphNode_t>& list, cudaGraphNode_t* nodes,
                     cudaGraphEdgeData* data, size_t* count) {
  require(data == nullptr || nodes != nullptr);
  give_list(list, nodes, count);
  if (data != nullptr) std::fill_n(data, *count, cudaGraphEdgeData{});
}

cudaError_t give_nodes(cudaGraph_t graph, bool roots_only, cudaGraphNode_t* nodes, size_t* count) {
  return device_call([&](Runtime& runtime) {
    std::vector<cudaGraphNode_t> list;
    for (CUgraphNode_st& node : runtime.graph_book[graph].nodes) {
      if (!roots_only || node.dependencies.empty()) list.push_back(&node);
    }
    give_list(list, nodes, count);
  });
}

/// Adds or removes each edge, which must not be so already.
cudaError_t change_edges(cudaGraph_t handle, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                         size_t count, bool add) {
  return device_call([&](Runtime& runtime) {
    const CUgraph_st& graph = runtime.graph_book[handle];
    require((from != nullptr && to != nullptr) || count == 0);
    require(add || count == 0 || !graph.has_memory_nodes(), cudaErrorNotSupported);
    for (size_t i = 0; i < count; ++i) {
      graph.check_nodes(std::array{from[i], to[i]});
      require((std::ranges::count(to[i]->dependencies, from[i]) == 0) == add);
      add ? CUgraph_st::link(*from[i], *to[i]) : CUgraph_st::unlink(*from[i], *to[i]);
    }
  });
}

void write_dot(std::ostream& file, const CUgraph_st& graph) {
  constexpr std::array kLabels{"kernel", "copy",   "fill",     "host", "graph", "empty",
                               "wait",   "record", "allocate", "free", "cuBLAS"};
  for (const CUgraphNode_st& node : graph.nodes) {
    const auto* kernel = std::get_if<KernelAction>(&node.action);
    const std::string label =
        kernel != nullptr ? short_kernel_name(kernel->program->name) : kLabels[node.action.index()];
    file << "  n" << node.id << " [label=" << std::quoted(label) << "];\n";
    for (cudaGraphNode_t before : node.dependencies)
      file << fmt::format("  n{} -> n{};\n", before->id, node.id);
    if (const auto* child = std::get_if<ChildAction>(&node.action)) {
      file << fmt::format("  subgraph cluster_{} {{\n", node.id);
      write_dot(file, *child->graph);
      file << "  }\n";
    }
  }
}

}  // namespace

extern "C" {

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(graph != nullptr && flags == 0);
    *graph = runtime.context.graphs.add(std::make_shared<CUgraph_st>(runtime.graph_book));
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return device_call([&](Runtime& runtime) {
    require(clone != nullptr);
    require(!runtime.graph_book[graph].has_memory_nodes(), cudaErrorNotSupported);
    *clone = runtime.context.graphs.add(graph->copy());
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return device_call([&](Runtime& runtime) {
    require(!runtime.context.captures.builds(runtime.graph_book[graph]), cudaErrorIllegalState);
    runtime.context.graphs.remove(graph);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return give_nodes(graph, false, nodes, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return give_nodes(graph, true, nodes, count);
}

cudaError_t cudaGraphGetEdges_v2(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                 cudaGraphEdgeData* data, size_t* count) {
  return device_call([&](Runtime& runtime) {
    require((from == nullptr) == (to == nullptr) && count != nullptr);
    std::vector<cudaGraphNode_t> starts;
    std::vector<cudaGraphNode_t> ends;
    for (CUgraphNode_st& node : runtime.graph_book[graph].nodes) {
      starts.insert(starts.end(), node.dependents.size(), &node);
      ends.insert(ends.end(), node.dependents.begin(), node.dependents.end());
    }
    size_t room = *count;
    give_list(starts, from, &room);
    give_neighbours(ends, to, data, count);
  });
}

cudaError_t cudaGraphNodeGetDependencies_v2(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                            cudaGraphEdgeData* data, size_t* count) {
  return device_call([&](Runtime& runtime) {
    give_neighbours(runtime.graph_book[node].dependencies, nodes, data, count);
  });
}

cudaError_t cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t node, cudaGraphNode_t* nodes,
                                              cudaGraphEdgeData* data, size_t* count) {
  return device_call([&](Runtime& runtime) {
    give_neighbours(runtime.graph_book[node].dependents, nodes, data, count);
  });
}

cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* /*data*/, size_t count) {
  return change_edges(graph, from, to, count, true);
}

cudaError_t cudaGraphRemoveDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t* from,
                                           const cudaGraphNode_t* to,
                                           const cudaGraphEdgeData* /*data*/, size_t count) {
  return change_edges(graph, from, to, count, false);
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t* twin, cudaGraphNode_t node,
                                     cudaGraph_t clone) {
  return device_call([&](Runtime& runtime) {
    std::list<CUgraphNode_st>& nodes = runtime.graph_book[clone].nodes;
    const auto found =
        std::ranges::find(nodes, runtime.graph_book[node].id, &CUgraphNode_st::original_id);
    require(found != nodes.end());
    give(twin, &*found);
  });
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) {
  return device_call([&](Runtime& runtime) { give(type, runtime.graph_book[node].type()); });
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return device_call([&](Runtime& runtime) {
    CUgraph_st& graph = *runtime.graph_book[node].graph;
    require(!graph.has_memory_nodes(), cudaErrorNotSupported);
    runtime.context.captures.forget(node);
    graph.remove(*node);
  });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned /*flags*/) {
  return device_call([&](Runtime& runtime) {
    const CUgraph_st& found = runtime.graph_book[graph];
    require(path != nullptr);
    std::ofstream file(path);
    write_dot(file << "digraph {\n", found);
    require(!(file << "}\n" << std::flush).fail(), cudaErrorOperatingSystem);
  });
}
}

}  // namespace warpsim::cudart
