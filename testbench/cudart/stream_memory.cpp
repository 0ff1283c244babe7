#include "cudart/stream_memory.h"

#include "support/error.h"

namespace warpsim::cudart {

const Allocation& allocation_to_free(Runtime& runtime, const void* pointer, bool pinned) {
  const uint64_t address = address_of(pointer);
  const Allocation* allocation = runtime.memory().find(address);
  require(allocation != nullptr && allocation->region.address == address && !allocation->internal &&
          !runtime.context.pools.is_freed(address));
  require(allocation->kind != MemoryKind::kRegistered &&
          (allocation->kind == MemoryKind::kPinned) == pinned);
  return *allocation;
}

bool reclaim_freed_memory(Runtime& runtime) {
  if (!runtime.context.pools.has_freed()) return false;
  runtime.drain();
  return true;
}

void check_pool_properties(const cudaMemPoolProps& properties) {
  const cudaMemLocationType place = properties.location.type;
  require(properties.allocType != cudaMemAllocationTypeInvalid &&
          place != cudaMemLocationTypeInvalid);
  if (properties.allocType != cudaMemAllocationTypePinned || place != cudaMemLocationTypeDevice)
    throw UnsupportedError("pools of host or managed memory are not supported");
  require(properties.location.id == 0);
}

AllocateAction allocation_in(Runtime& runtime, CUgraph_st& graph,
                             std::span<const cudaGraphNode_t> after, size_t bytes) {
  require(bytes != 0);
  graph.check_nodes(after);
  const std::unordered_set<cudaGraphNode_t> earlier =
      CUgraph_st::ancestry({after.begin(), after.end()});
  for (const CUgraphNode_st& node : graph.nodes) {
    const auto* own = std::get_if<AllocateAction>(&node.action);
    if (own == nullptr || own->block->bytes != bytes || !earlier.contains(own->block->free_node))
      continue;
    own->block->free_node = nullptr;
    return *own;
  }
  const std::shared_ptr<GraphBlock> block =
      runtime.context.pools.reserve_block(runtime.memory(), bytes);
  require(block != nullptr, cudaErrorMemoryAllocation);
  return {block};
}

FreeAction release_of(Runtime& runtime, const void* pointer) {
  const std::shared_ptr<GraphBlock> block = runtime.context.pools.block_at(address_of(pointer));
  require(block != nullptr && block->free_node == nullptr);
  return {block};
}

}  // namespace warpsim::cudart
