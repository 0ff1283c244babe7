#include "cudart/stream_memory.h"

#include <algorithm>

#include "check/copy_check.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

Work work_for_checker(Runtime& runtime, const char* name, std::function<void(CopyCheck&)> check) {
  if (!runtime.is_checked()) return Delay{};
  return CopyWork{.from = std::nullopt,
                  .to = std::nullopt,
                  .mode = Mode::kFunctional,
                  .move = [] {},
                  .check = std::move(check),
                  .name = name};
}

/// What the node allocates or frees, or null.
std::shared_ptr<GraphBlock> graph_block_in(const CUgraphNode_st& node) {
  if (const auto* allocation = std::get_if<AllocateAction>(&node.action)) return allocation->block;
  const auto* release = std::get_if<FreeAction>(&node.action);
  return release != nullptr ? release->block : nullptr;
}

}  // namespace

Work allocation_work(Runtime& runtime, uint64_t address) {
  return work_for_checker(runtime, "an allocation in a stream",
                          [address](CopyCheck& check) { check.renew(address); });
}

Work release_work(Runtime& runtime, uint64_t address) {
  return work_for_checker(runtime, "a free in a stream",
                          [address](CopyCheck& check) { check.free(address); });
}

const Allocation& allocation_to_free(Runtime& runtime, const void* pointer, bool pinned) {
  const uint64_t address = address_of(pointer);
  const Allocation* allocation = runtime.memory().find(address);
  if (allocation == nullptr) runtime.runner().log_refused_pointer("refused free", address, 0);
  require(allocation != nullptr && allocation->region.address == address && !allocation->internal &&
          !runtime.context.pools.is_freed(address));
  require(allocation->kind != MemoryKind::kRegistered &&
          (allocation->kind == MemoryKind::kPinned) == pinned);
  return *allocation;
}

Pools::IsOver known_ends(Runtime& runtime) {
  return [&runtime](const DeviceCommand& command) {
    return runtime.pacemaker().knows_of(command.end);
  };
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
  std::shared_ptr<GraphBlock> reused;
  std::unordered_set<const GraphBlock*> seen;
  // Only a block's latest node says whether it is free.
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    const std::shared_ptr<GraphBlock> own = graph_block_in(*node);
    if (own && seen.insert(own.get()).second && own->bytes == bytes &&
        own->freer == GraphBlock::Freer::kOwner && earlier.contains(&*node))
      reused = own;
  }
  if (reused) {
    reused->freer = GraphBlock::Freer::kNone;
    return {reused};
  }
  const std::shared_ptr<GraphBlock> block =
      runtime.context.pools.reserve_block(runtime.memory(), bytes);
  require(block != nullptr, cudaErrorMemoryAllocation);
  return {block};
}

FreeAction release_in(Runtime& runtime, const CUgraph_st& graph,
                      std::span<const cudaGraphNode_t> after, const void* pointer) {
  using enum GraphBlock::Freer;
  graph.check_nodes(after);
  const std::shared_ptr<GraphBlock> block = runtime.context.pools.block_at(address_of(pointer));
  require(block != nullptr);
  const auto latest =
      std::find_if(graph.nodes.rbegin(), graph.nodes.rend(),
                   [&block](const CUgraphNode_st& node) { return graph_block_in(node) == block; });
  const bool owns = latest != graph.nodes.rend();
  require(owns ? latest->type() == cudaGraphNodeTypeMemAlloc && block->freer == kNone
               : block->freer != kOwner);
  block->freer = owns ? kOwner : kOthers;
  return {block};
}

}  // namespace warpsim::cudart
