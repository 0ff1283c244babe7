#include "cudart/stream_memory.h"
#include "cudart/submission.h"

namespace warpsim::cudart {
namespace {

uint64_t allocate_in_stream(Runtime& runtime, cudaMemPool_t pool, size_t bytes,
                            cudaStream_t handle) {
  const auto attempt = [&] {
    return runtime.context.pools.allocate(runtime.memory(), pool, bytes, runtime.stream_of(handle),
                                          known_ends(runtime));
  };
  uint64_t address = attempt();
  if (address == 0 && reclaim_freed_memory(runtime)) address = attempt();
  require(address != 0, cudaErrorMemoryAllocation);
  if (runtime.is_checked())
    enqueue_work(runtime, runtime.stream_of(handle), allocation_work(runtime, address));
  return address;
}

void allocate_async(Runtime& runtime, void** pointer, size_t bytes, cudaMemPool_t pool,
                    cudaStream_t handle) {
  give(pointer, nullptr);
  runtime.context.pools.handles[pool];
  const CUstream_st& stream = stream_to_use(runtime, handle);
  if (bytes == 0) return;
  if (const std::shared_ptr<Capture> capture = stream.capture.lock()) {
    capture->require_unspoilt();
    const AllocateAction allocation =
        allocation_in(runtime, *capture->graph, capture->last_nodes[stream.id], bytes);
    capture->add(stream, allocation);
    *pointer = pointer_to(allocation.block->address);
  } else {
    runtime.context.captures.forbid_unsafe_call();
    *pointer = pointer_to(allocate_in_stream(runtime, pool, bytes, handle));
  }
}

/// The device that a location of CUDA 13's calls names.
int device_at(const cudaMemLocation* location, cudaMemAllocationType type) {
  require(location != nullptr);
  cudaMemPoolProps properties{};
  properties.allocType = type;
  properties.location = *location;
  check_pool_properties(properties);
  return location->id;
}

uint64_t& figure_of(CUmemPoolHandle_st& pool, cudaMemPoolAttr attribute) {
  require(attribute >= cudaMemPoolAttrReleaseThreshold && attribute <= cudaMemPoolAttrUsedMemHigh);
  return *std::array{
      &pool.release_threshold, &pool.reserved.now, &pool.reserved.most, &pool.used.now,
      &pool.used.most}[static_cast<size_t>(attribute - cudaMemPoolAttrReleaseThreshold)];
}

bool is_reuse_rule(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies &&
         attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

Gauge& graph_gauge(Runtime& runtime, int device, cudaGraphMemAttributeType attribute) {
  require_device(device);
  require(attribute >= cudaGraphMemAttrUsedMemCurrent &&
          attribute <= cudaGraphMemAttrReservedMemHigh);
  Pools& pools = runtime.context.pools;
  return attribute <= cudaGraphMemAttrUsedMemHigh ? pools.graph_used : pools.graph_reserved;
}

bool is_high_mark(cudaGraphMemAttributeType attribute) {
  return attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
}

uint64_t figure_at(const void* value) {
  require(value != nullptr);
  return *static_cast<const uint64_t*>(value);
}

}  // namespace

extern "C" {

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    allocate_async(runtime, pointer, bytes, runtime.context.pools.current, stream);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return device_call(
      [&](Runtime& runtime) { allocate_async(runtime, pointer, bytes, pool, stream); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return device_call([&](Runtime& runtime) {
    CUstream_st& named = stream_to_use(runtime, stream);
    Pools& pools = runtime.context.pools;
    if (pointer == nullptr) return;
    if (const std::shared_ptr<Capture> capture = named.capture.lock()) {
      capture->require_unspoilt();
      capture->add(named,
                   release_in(runtime, *capture->graph, capture->last_nodes[named.id], pointer));
    } else if (const std::shared_ptr<GraphBlock> block = pools.block_at(address_of(pointer))) {
      require(block->live);
      pools.release(*block);
      if (runtime.is_checked()) enqueue_work(runtime, named, release_work(runtime, block->address));
    } else {
      const Allocation& allocation = allocation_to_free(runtime, pointer, false);
      require(allocation.kind == MemoryKind::kDevice, cudaErrorNotSupported);
      enqueue_work(runtime, named, release_work(runtime, address_of(pointer)));
      runtime.context.owners.erase(address_of(pointer));
      pools.free(allocation, named.id, named.last);
    }
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return device_call([&](Runtime& runtime) {
    require_device(device);
    give(pool, runtime.context.pools.standard);
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return device_call([&](Runtime& runtime) {
    require_device(device);
    give(pool, runtime.context.pools.current);
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return device_call([&](Runtime& runtime) {
    require_device(device);
    runtime.context.pools.current = &runtime.context.pools.handles[pool];
  });
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t* pool, cudaMemLocation* location,
                                     cudaMemAllocationType type) {
  return device_call([&](Runtime& runtime) {
    require_device(device_at(location, type));
    give(pool, runtime.context.pools.standard);
  });
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t* pool, cudaMemLocation* location,
                              cudaMemAllocationType type) {
  return device_call([&](Runtime& runtime) {
    require_device(device_at(location, type));
    give(pool, runtime.context.pools.current);
  });
}

cudaError_t cudaMemSetMemPool(cudaMemLocation* location, cudaMemAllocationType type,
                              cudaMemPool_t pool) {
  return device_call([&](Runtime& runtime) {
    require_device(device_at(location, type));
    runtime.context.pools.current = &runtime.context.pools.handles[pool];
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return device_call([&](Runtime& runtime) {
    require(pool != nullptr && properties != nullptr);
    check_pool_properties(*properties);
    *pool = runtime.context.pools.handles.add(CUmemPoolHandle_st{properties->maxSize});
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return device_call([&](Runtime& runtime) {
    Pools& pools = runtime.context.pools;
    require(pool != pools.standard);
    pools.handles.remove(pool);
    if (pool == pools.current) pools.current = pools.standard;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes) {
  return device_call(
      [&](Runtime& runtime) { runtime.context.pools.handles[pool].trim(kept_bytes); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return device_call([&](Runtime& runtime) {
    CUmemPoolHandle_st& named = runtime.context.pools.handles[pool];
    if (is_reuse_rule(attribute)) {
      give(static_cast<int*>(value), named.reuse[static_cast<size_t>(attribute) - 1]);
    } else {
      give(static_cast<uint64_t*>(value), figure_of(named, attribute));
    }
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return device_call([&](Runtime& runtime) {
    CUmemPoolHandle_st& named = runtime.context.pools.handles[pool];
    require(value != nullptr);
    if (is_reuse_rule(attribute)) {
      named.reuse[static_cast<size_t>(attribute) - 1] = *static_cast<int*>(value) != 0 ? 1 : 0;
    } else if (attribute == cudaMemPoolAttrReleaseThreshold) {
      named.release_threshold = figure_at(value);
    } else {
      require(attribute == cudaMemPoolAttrReservedMemHigh ||
              attribute == cudaMemPoolAttrUsedMemHigh);
      require(figure_at(value) == 0);
      Gauge& gauge = attribute == cudaMemPoolAttrUsedMemHigh ? named.used : named.reserved;
      gauge.most = gauge.now;
    }
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return device_call([&](Runtime& runtime) {
    runtime.context.pools.handles[pool];
    require_device(device_at(location, cudaMemAllocationTypePinned));
    give(flags, cudaMemAccessFlagsProtReadWrite);
  });
}

// A pool's own device cannot be kept out of it.
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses,
                                 size_t count) {
  return device_call([&](Runtime& runtime) {
    runtime.context.pools.handles[pool];
    require(accesses != nullptr || count == 0);
    for (const cudaMemAccessDesc& access : std::span(accesses, count)) {
      require(access.location.type == cudaMemLocationTypeDevice);
      require(access.location.id == 0 && access.flags != cudaMemAccessFlagsProtNone,
              cudaErrorInvalidDevice);
      require(access.flags == cudaMemAccessFlagsProtReadWrite, cudaErrorNotSupported);
    }
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return device_call([&](Runtime& runtime) {
    require_device(device);
    runtime.context.pools.trim_graph_memory(known_ends(runtime));
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return device_call([&](Runtime& runtime) {
    const Gauge& gauge = graph_gauge(runtime, device, attribute);
    give(static_cast<uint64_t*>(value), is_high_mark(attribute) ? gauge.most : gauge.now);
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return device_call([&](Runtime& runtime) {
    Gauge& gauge = graph_gauge(runtime, device, attribute);
    require(is_high_mark(attribute) && figure_at(value) == 0);
    gauge.most = gauge.now;
  });
}
}

}  // namespace warpsim::cudart
