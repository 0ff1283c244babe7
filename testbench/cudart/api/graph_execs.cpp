#include "cudart/submission.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

void instantiate(Runtime& runtime, cudaGraphExec_t* exec, CUgraph_st& graph,
                 unsigned long long flags) {
  constexpr unsigned long long kFlags =
      cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUpload |
      cudaGraphInstantiateFlagDeviceLaunch | cudaGraphInstantiateFlagUseNodePriority;
  require(exec != nullptr && (flags & ~kFlags) == 0);
  if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0)
    throw UnsupportedError("graphs that the device launches are not supported");
  require(graph.instantiated.expired() || !graph.has_memory_nodes(), cudaErrorNotSupported);
  *exec = runtime.context.graph_execs.add(std::make_shared<CUgraphExec_st>(graph, flags));
  graph.instantiated = (*exec)->graph;
}

CUgraphNode_st& switchable_twin(Runtime& runtime, cudaGraphExec_t exec, cudaGraphNode_t node) {
  CUgraphNode_st& twin = runtime.context.graph_execs[exec].twin_of(runtime.graph_book[node]);
  require(twin.type() <= cudaGraphNodeTypeMemset);
  return twin;
}

}  // namespace

extern "C" {

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph,
                                 unsigned long long flags) {
  return device_call([&](Runtime& runtime) {
    require((flags & cudaGraphInstantiateFlagUpload) == 0);
    instantiate(runtime, exec, runtime.graph_book[graph], flags);
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* exec, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(exec, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t* exec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  return device_call([&](Runtime& runtime) {
    require(parameters != nullptr);
    CUgraph_st& named = runtime.graph_book[graph];
    parameters->errNode_out = nullptr;
    parameters->result_out = named.in_order().size() == named.nodes.size()
                                 ? cudaGraphInstantiateError
                                 : cudaGraphInstantiateInvalidStructure;
    instantiate(runtime, exec, named, parameters->flags);
    parameters->result_out = cudaGraphInstantiateSuccess;
  });
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long* flags) {
  return device_call([&](Runtime& runtime) {
    give(flags,
         runtime.context.graph_execs[exec].flags & ~uint64_t{cudaGraphInstantiateFlagUpload});
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* info) {
  return device_call([&](Runtime& runtime) {
    require(info != nullptr);
    *info =
        CUgraphExec_st::update(*runtime.context.graph_execs[exec].graph, runtime.graph_book[graph]);
    require(info->result == cudaGraphExecUpdateSuccess, cudaErrorGraphExecUpdateFailure);
  });
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned* enabled) {
  return device_call([&](Runtime& runtime) {
    give(enabled, switchable_twin(runtime, exec, node).enabled ? 1 : 0);
  });
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned enabled) {
  return device_call(
      [&](Runtime& runtime) { switchable_twin(runtime, exec, node).enabled = enabled != 0; });
}

// A first launch costs no more than another, so there is nothing to prepare.
cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
  return stream_call(stream, [&](Runtime& runtime) { runtime.context.graph_execs[exec]; });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    CUgraphExec_st& launched = runtime.context.graph_execs[exec];
    CUstream_st& named = stream_to_use(runtime, stream);
    if (const std::shared_ptr<Capture> capture = named.capture.lock())
      capture->spoil(cudaErrorStreamCaptureUnsupported);
    enqueue_graph(runtime, named, launched);
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
  return device_call([&](Runtime& runtime) { runtime.context.graph_execs.remove(exec); });
}
}

}  // namespace warpsim::cudart
