#include "cudart/hints.h"
#include "cudart/kernel.h"
#include "cudart/node_actions.h"
#include "cudart/stream_memory.h"

// Each type of node is added, changed in a graph or in an executable one, and read back.
namespace warpsim::cudart {
namespace {

struct NodeList {
  const cudaGraphNode_t* first;
  size_t count;
};

template <class Specific>
Specific& action_at(Runtime& runtime, cudaGraphNode_t node) {
  return action_in<Specific>(runtime.graph_book[node]);
}

cudaError_t add_node(cudaGraphNode_t* node, cudaGraph_t graph, NodeList after,
                     const MakeAction& make) {
  return device_call([&](Runtime& runtime) {
    CUgraph_st& parent = runtime.graph_book[graph];
    require(node != nullptr && (after.first != nullptr || after.count == 0));
    *node = &parent.add(make(runtime), {after.first, after.count});
  });
}

/// The attributes that decide whether the grid fits the chip.
void reshape(Runtime& runtime, KernelAction& kernel, bool cooperative,
             std::optional<Dim3> cluster) {
  LaunchShape shape = kernel.shape;
  shape.cooperative = cooperative;
  shape.cluster = cluster;
  kernel.shape = checked_shape(runtime, kernel.kernel, shape);
  kernel.cluster = cluster;
}

/// A kernel's attributes are no part of its parameters, and stay.
Action successor_of(Runtime& runtime, const CUgraphNode_st& node, const MakeAction& make) {
  Action action = make(runtime);
  require(action.index() == node.action.index());
  if (auto* kernel = std::get_if<KernelAction>(&action)) {
    const auto& before = std::get<KernelAction>(node.action);
    kernel->priority = before.priority;
    reshape(runtime, *kernel, before.shape.cooperative, before.cluster);
  }
  return action;
}

cudaError_t set_node(cudaGraphNode_t node, const MakeAction& make) {
  return device_call([&](Runtime& runtime) {
    node->action = successor_of(runtime, runtime.graph_book[node], make);
  });
}

cudaError_t set_exec_node(cudaGraphExec_t exec, cudaGraphNode_t node, const MakeAction& make) {
  return device_call([&](Runtime& runtime) {
    CUgraphNode_st& twin = runtime.context.graph_execs[exec].twin_of(runtime.graph_book[node]);
    Action action = successor_of(runtime, twin, make);
    // An executable graph has chosen each copy's engine.
    if (const auto* copy = std::get_if<CopyAction>(&action))
      require(copy->kind == std::get<CopyAction>(twin.action).kind ||
              copy->kind == cudaMemcpyDefault ||
              std::get<CopyAction>(twin.action).kind == cudaMemcpyDefault);
    CUgraphExec_st::replace(twin, std::move(action));
  });
}

}  // namespace

extern "C" {

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* parameters) {
  return add_node(node, graph, {after, count}, maker_of(parameters));
}
cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const cudaKernelNodeParams* parameters) {
  return set_node(node, maker_of(parameters));
}
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return set_exec_node(exec, node, maker_of(parameters));
}
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* parameters) {
  return device_call(
      [&](Runtime& runtime) { give(parameters, describe_kernel(runtime.graph_book[node])); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* parameters) {
  return add_node(node, graph, {after, count}, maker_of(parameters));
}
cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node,
                                         const cudaMemcpy3DParms* parameters) {
  return set_node(node, maker_of(parameters));
}
cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* parameters) {
  return set_exec_node(exec, node, maker_of(parameters));
}
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return device_call([&](Runtime& runtime) {
    give(parameters, describe_copy(action_at<CopyAction>(runtime, node)));
  });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* parameters) {
  return add_node(node, graph, {after, count}, maker_of(parameters));
}
cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
  return set_node(node, maker_of(parameters));
}
cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
  return set_exec_node(exec, node, maker_of(parameters));
}
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return device_call([&](Runtime& runtime) {
    give(parameters, describe_fill(action_at<FillAction>(runtime, node)));
  });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                 const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* parameters) {
  return add_node(node, graph, {after, count}, maker_of(parameters));
}
cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
  return set_node(node, maker_of(parameters));
}
cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
  return set_exec_node(exec, node, maker_of(parameters));
}
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return device_call(
      [&](Runtime& runtime) { give(parameters, action_at<HostAction>(runtime, node)); });
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count, void* to,
                                     const void* from, size_t bytes, cudaMemcpyKind kind) {
  return add_node(node, graph, {after, count}, bytes_maker(to, from, bytes, kind));
}
cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from,
                                           size_t bytes, cudaMemcpyKind kind) {
  return set_node(node, bytes_maker(to, from, bytes, kind));
}
cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node, void* to,
                                               const void* from, size_t bytes,
                                               cudaMemcpyKind kind) {
  return set_exec_node(exec, node, bytes_maker(to, from, bytes, kind));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* after, size_t count,
                                           const void* symbol, const void* from, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind) {
  return add_node(node, graph, {after, count}, to_symbol_maker(symbol, from, bytes, offset, kind));
}
cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol,
                                                 const void* from, size_t bytes, size_t offset,
                                                 cudaMemcpyKind kind) {
  return set_node(node, to_symbol_maker(symbol, from, bytes, offset, kind));
}
cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                     const void* symbol, const void* from,
                                                     size_t bytes, size_t offset,
                                                     cudaMemcpyKind kind) {
  return set_exec_node(exec, node, to_symbol_maker(symbol, from, bytes, offset, kind));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* after, size_t count, void* to,
                                             const void* symbol, size_t bytes, size_t offset,
                                             cudaMemcpyKind kind) {
  return add_node(node, graph, {after, count}, from_symbol_maker(to, symbol, bytes, offset, kind));
}
cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to,
                                                   const void* symbol, size_t bytes, size_t offset,
                                                   cudaMemcpyKind kind) {
  return set_node(node, from_symbol_maker(to, symbol, bytes, offset, kind));
}
cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       void* to, const void* symbol, size_t bytes,
                                                       size_t offset, cudaMemcpyKind kind) {
  return set_exec_node(exec, node, from_symbol_maker(to, symbol, bytes, offset, kind));
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* after, size_t count,
                                        cudaEvent_t event) {
  return add_node(node, graph, {after, count}, record_maker(event));
}
cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set_node(node, record_maker(event));
}
cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return set_exec_node(exec, node, record_maker(event));
}
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return device_call(
      [&](Runtime& runtime) { give(event, action_at<RecordAction>(runtime, node).event.get()); });
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                      const cudaGraphNode_t* after, size_t count,
                                      cudaEvent_t event) {
  return add_node(node, graph, {after, count}, wait_maker(event));
}
cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return set_node(node, wait_maker(event));
}
cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return set_exec_node(exec, node, wait_maker(event));
}
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return device_call(
      [&](Runtime& runtime) { give(event, action_at<WaitAction>(runtime, node).event.get()); });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                  const cudaGraphNode_t* after, size_t count) {
  return add_node(node, graph, {after, count}, [](Runtime& /*runtime*/) { return EmptyAction{}; });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* after, size_t count,
                                       cudaGraph_t child) {
  return add_node(node, graph, {after, count}, child_maker(child));
}
cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return set_exec_node(exec, node, child_maker(child));
}
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return device_call(
      [&](Runtime& runtime) { give(child, action_at<ChildAction>(runtime, node).graph.get()); });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                     const cudaGraphNode_t* after, size_t count,
                                     cudaMemAllocNodeParams* parameters) {
  return add_node(node, graph, {after, count}, [&](Runtime& runtime) {
    require(parameters != nullptr);
    check_pool_properties(parameters->poolProps);
    const AllocateAction allocation =
        allocation_in(runtime, *graph, {after, count}, parameters->bytesize);
    parameters->dptr = pointer_to(allocation.block->address);
    return allocation;
  });
}
cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           cudaMemAllocNodeParams* parameters) {
  return device_call([&](Runtime& runtime) {
    const GraphBlock& block = *action_at<AllocateAction>(runtime, node).block;
    give(parameters, {{}, nullptr, 0, block.bytes, pointer_to(block.address)});
    parameters->poolProps.allocType = cudaMemAllocationTypePinned;
    parameters->poolProps.location.type = cudaMemLocationTypeDevice;
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                    const cudaGraphNode_t* after, size_t count, void* pointer) {
  return add_node(node, graph, {after, count}, [&](Runtime& runtime) {
    return release_in(runtime, *graph, {after, count}, pointer);
  });
}
cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  return device_call([&](Runtime& runtime) {
    give(static_cast<void**>(pointer),
         pointer_to(action_at<FreeAction>(runtime, node).block->address));
  });
}

cudaError_t cudaGraphAddNode_v2(cudaGraphNode_t* node, cudaGraph_t graph,
                                const cudaGraphNode_t* after, const cudaGraphEdgeData* /*data*/,
                                size_t count, cudaGraphNodeParams* parameters) {
  if (parameters != nullptr && parameters->type == cudaGraphNodeTypeMemAlloc)
    return cudaGraphAddMemAllocNode(node, graph, after, count, &parameters->alloc);
  if (parameters != nullptr && parameters->type == cudaGraphNodeTypeMemFree)
    return cudaGraphAddMemFreeNode(node, graph, after, count, parameters->free.dptr);
  return add_node(node, graph, {after, count}, maker_of(parameters));
}
cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams* parameters) {
  return set_node(node, maker_of(parameters));
}
cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                       cudaGraphNodeParams* parameters) {
  return set_exec_node(exec, node, maker_of(parameters));
}

// Attributes other than priority, cooperation and the cluster's size are hints, and read 0.
cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue* value) {
  return device_call([&](Runtime& runtime) {
    const auto& kernel = action_at<KernelAction>(runtime, node);
    give(value, {});
    if (attribute == cudaLaunchAttributePriority) value->priority = kernel.priority.value_or(0);
    if (attribute == cudaLaunchAttributeCooperative)
      value->cooperative = kernel.shape.cooperative ? 1 : 0;
    if (attribute == cudaLaunchAttributeClusterDimension && kernel.cluster)
      value->clusterDim = {kernel.cluster->x, kernel.cluster->y, kernel.cluster->z};
  });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue* value) {
  return device_call([&](Runtime& runtime) {
    auto& kernel = action_at<KernelAction>(runtime, node);
    require(value != nullptr);
    if (attribute == cudaLaunchAttributePriority)
      kernel.priority = runtime.usable_priority(value->priority);
    if (attribute == cudaLaunchAttributeCooperative)
      reshape(runtime, kernel, value->cooperative != 0, kernel.cluster);
    if (attribute == cudaLaunchAttributeAccessPolicyWindow)
      check_access_window(runtime, value->accessPolicyWindow);
    if (attribute == cudaLaunchAttributeClusterSchedulingPolicyPreference)
      check_cluster_policy(value->clusterSchedulingPolicyPreference);
    if (attribute == cudaLaunchAttributeClusterDimension) {
      const auto [x, y, z] = value->clusterDim;
      reshape(runtime, kernel, kernel.shape.cooperative, named_cluster({x, y, z}));
    }
  });
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t to, cudaGraphNode_t from) {
  return device_call([&](Runtime& runtime) {
    auto& target = action_at<KernelAction>(runtime, to);
    const auto& source = action_at<KernelAction>(runtime, from);
    reshape(runtime, target, source.shape.cooperative, source.cluster);
    target.priority = source.priority;
  });
}
}

}  // namespace warpsim::cudart
