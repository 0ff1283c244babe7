#pragma once

#include "cudart/runtime.h"

// What cudaMalloc, the pools and the graphs share. All throw ApiError.
namespace warpsim::cudart {

/// The program's own allocation that starts there, and is pinned or not.
const Allocation& allocation_to_free(Runtime& runtime, const void* pointer, bool pinned);

Pools::IsOver known_ends(Runtime& runtime);

/// For when the device has no room. Waits for what streams have freed, and says if there was any.
bool reclaim_freed_memory(Runtime& runtime);

/// Only pools of device memory are supported.
void check_pool_properties(const cudaMemPoolProps& properties);

/// For a node of the graph that follows `after`. It has the memory of one that is freed by then,
/// if that is of its size.
AllocateAction allocation_in(Runtime& runtime, CUgraph_st& graph,
                             std::span<const cudaGraphNode_t> after, size_t bytes);
/// Likewise. Either the graph that allocates may free, or else any others, and each only once.
FreeAction release_in(Runtime& runtime, const CUgraph_st& graph,
                      std::span<const cudaGraphNode_t> after, const void* pointer);

/// Marks where in a stream a pool's or a graph's memory is allocated, and where it is freed.
/// Without a checker to tell, these do nothing.
Work allocation_work(Runtime& runtime, uint64_t address);
Work release_work(Runtime& runtime, uint64_t address);

}  // namespace warpsim::cudart
