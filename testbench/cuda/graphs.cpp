// The nodes whose parameters the driver lays out in a way of its own.
#include <optional>

#include "cuda/copies.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

cudaKernelNodeParams runtimes_node(Runtime& /*runtime*/, const CUDA_KERNEL_NODE_PARAMS* given) {
  require(given != nullptr);
  cudaKernelNodeParams kernel = *same_layout<const cudaKernelNodeParams>(given);
  if (kernel.func == nullptr) kernel.func = given->kern;
  return kernel;
}

cudaMemcpy3DParms runtimes_node(Runtime& runtime, const CUDA_MEMCPY3D* given) {
  return runtimes_copy(runtime, given);
}

cudaGraphNodeParams runtimes_node(Runtime& runtime, const CUgraphNodeParams* given) {
  require(given != nullptr);
  if (given->type == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP)
    throw UnsupportedError("nodes of memory operations are not supported");
  cudaGraphNodeParams node = *same_layout<const cudaGraphNodeParams>(given);
  if (given->type == CU_GRAPH_NODE_TYPE_KERNEL)
    node.kernel = runtimes_node(runtime, &given->kernel);
  if (given->type == CU_GRAPH_NODE_TYPE_MEMCPY)
    node.memcpy.copyParams = runtimes_node(runtime, &given->memcpy.copyParams);
  return node;
}

/// Makes the runtime's call with a node's parameters in the runtime's form.
template <class Given, class Call>
CUresult with_node(const Given* given, Call call) {
  std::optional<decltype(runtimes_node(std::declval<Runtime&>(), given))> converted;
  const CUresult result =
      driver_call([&](Runtime& runtime) { converted = runtimes_node(runtime, given); });
  return converted ? as_result(call(&*converted)) : result;
}

}  // namespace

extern "C" {

CUresult cuGraphAddKernelNode_v2(CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                                 size_t count, const CUDA_KERNEL_NODE_PARAMS* parameters) {
  return with_node(parameters, [&](auto* kernel) {
    return cudaGraphAddKernelNode(node, graph, after, count, kernel);
  });
}

CUresult cuGraphKernelNodeSetParams_v2(CUgraphNode node,
                                       const CUDA_KERNEL_NODE_PARAMS* parameters) {
  return with_node(parameters,
                   [&](auto* kernel) { return cudaGraphKernelNodeSetParams(node, kernel); });
}

CUresult cuGraphExecKernelNodeSetParams_v2(CUgraphExec exec, CUgraphNode node,
                                           const CUDA_KERNEL_NODE_PARAMS* parameters) {
  return with_node(parameters, [&](auto* kernel) {
    return cudaGraphExecKernelNodeSetParams(exec, node, kernel);
  });
}

CUresult cuGraphKernelNodeGetParams_v2(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* parameters) {
  give_if_wanted(parameters, {});
  return as_result(
      cudaGraphKernelNodeGetParams(node, same_layout<cudaKernelNodeParams>(parameters)));
}

CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                              size_t count, const CUDA_MEMCPY3D* parameters,
                              CUcontext /*context*/) {
  return with_node(parameters, [&](auto* copy) {
    return cudaGraphAddMemcpyNode(node, graph, after, count, copy);
  });
}

CUresult cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D* parameters) {
  return with_node(parameters,
                   [&](auto* copy) { return cudaGraphMemcpyNodeSetParams(node, copy); });
}

CUresult cuGraphExecMemcpyNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                        const CUDA_MEMCPY3D* parameters, CUcontext /*context*/) {
  return with_node(parameters,
                   [&](auto* copy) { return cudaGraphExecMemcpyNodeSetParams(exec, node, copy); });
}

CUresult cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D* parameters) {
  cudaMemcpy3DParms copy{};
  if (const cudaError_t error = cudaGraphMemcpyNodeGetParams(node, &copy)) return as_result(error);
  return driver_call([&](Runtime& runtime) { give(parameters, drivers_copy(runtime, copy)); });
}

CUresult cuGraphAddNode_v2(CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                           const CUgraphEdgeData* /*data*/, size_t count,
                           CUgraphNodeParams* parameters) {
  return cuGraphAddNode(node, graph, after, count, parameters);
}

CUresult cuGraphAddNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                        CUgraphNodeParams* parameters) {
  return with_node(parameters, [&](cudaGraphNodeParams* any) {
    const cudaError_t error = cudaGraphAddNode_v1(node, graph, after, count, any);
    if (any->type == cudaGraphNodeTypeMemAlloc)
      parameters->alloc.dptr = address_of(any->alloc.dptr);
    return error;
  });
}

CUresult cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams* parameters) {
  return with_node(parameters, [&](auto* any) { return cudaGraphNodeSetParams(node, any); });
}

CUresult cuGraphExecNodeSetParams(CUgraphExec exec, CUgraphNode node,
                                  CUgraphNodeParams* parameters) {
  return with_node(parameters,
                   [&](auto* any) { return cudaGraphExecNodeSetParams(exec, node, any); });
}

CUresult cuGraphInstantiate_v2(CUgraphExec* exec, CUgraph graph, CUgraphNode* wrong_node, char* log,
                               size_t log_bytes) {
  give_if_wanted(wrong_node, nullptr);
  if (log_bytes != 0) give_if_wanted(log, '\0');
  return as_result(cudaGraphInstantiate(exec, graph, 0));
}

CUresult cuGraphExecUpdate_v1(CUgraphExec exec, CUgraph graph, CUgraphNode* wrong_node,
                              CUgraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo info{};
  const cudaError_t error = cudaGraphExecUpdate(exec, graph, &info);
  give_if_wanted(wrong_node, info.errorNode);
  give_if_wanted(result, static_cast<CUgraphExecUpdateResult>(info.result));
  return as_result(error);
}
}

}  // namespace warpsim::cudart
