#pragma once

#include <functional>

#include "cudart/runtime.h"

// From what a program says of a node to its action, and back. All throw ApiError.
namespace warpsim::cudart {

using MakeAction = std::function<Action(Runtime&)>;

MakeAction maker_of(const cudaKernelNodeParams* kernel);
MakeAction maker_of(const cudaMemcpy3DParms* copy);
MakeAction maker_of(const cudaMemsetParams* fill);
MakeAction maker_of(const cudaHostNodeParams* host);
/// For any type but those of memory nodes.
MakeAction maker_of(const cudaGraphNodeParams* any);
MakeAction child_maker(cudaGraph_t child);
MakeAction record_maker(cudaEvent_t event);
MakeAction wait_maker(cudaEvent_t event);
MakeAction bytes_maker(void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
MakeAction to_symbol_maker(const void* symbol, const void* from, size_t bytes, size_t offset,
                           cudaMemcpyKind kind);
MakeAction from_symbol_maker(void* to, const void* symbol, size_t bytes, size_t offset,
                             cudaMemcpyKind kind);

/// Its arguments point into the node.
cudaKernelNodeParams describe_kernel(CUgraphNode_st& node);
cudaMemcpy3DParms describe_copy(const CopyAction& copy);
cudaMemsetParams describe_fill(const FillAction& fill);

/// The node must be of that type.
template <class Specific>
Specific& action_in(CUgraphNode_st& node) {
  require(std::holds_alternative<Specific>(node.action));
  return std::get<Specific>(node.action);
}

}  // namespace warpsim::cudart
