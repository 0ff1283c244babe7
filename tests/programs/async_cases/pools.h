#pragma once

#include "tools.h"

constexpr cudaMemLocation kOnDevice{cudaMemLocationTypeDevice, 0};

inline cudaMemPoolProps pool_properties() {
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = kOnDevice;
  return properties;
}

inline void show_pool(const char* when, cudaMemPool_t pool) {
  printf("%s:", when);
  for (int attribute = 1; attribute <= 8; ++attribute) {
    unsigned long long value = 0;
    cudaMemPoolGetAttribute(pool, static_cast<cudaMemPoolAttr>(attribute), &value);
    printf(" %llu", value);
  }
  printf("\n");
}

inline void use_pools() {
  cudaStream_t stream = new_stream();
  cudaMemPool_t standard = nullptr;
  cudaMemPool_t current = nullptr;
  cudaMemPool_t own = nullptr;
  SHOW_FOR((1, 0), cudaDeviceGetDefaultMemPool(&standard, each));
  SHOW_RESULT(current == standard, cudaDeviceGetMemPool(&current, 0));
  SHOW(cudaMemPoolDestroy(standard));
  cudaMemPoolProps properties = {};
  SHOW(cudaMemPoolCreate(&own, &properties));
  properties = pool_properties();
  properties.location.id = 7;
  SHOW(cudaMemPoolCreate(&own, &properties));
  properties = pool_properties();
  SHOW(cudaMemPoolCreate(&own, &properties));
  show_pool("new", own);

  void* first = nullptr;
  void* second = nullptr;
  SHOW_RESULT(first == nullptr, cudaMallocFromPoolAsync(&first, 0, own, stream));
  SHOW(cudaMallocFromPoolAsync(&first, size_t{1} << 45, own, stream));
  SHOW(cudaMallocFromPoolAsync(&first, 1000, own, stream));
  SHOW(cudaMallocFromPoolAsync(&second, 40 << 20, own, stream));
  show_pool("two allocations", own);
  SHOW(cudaFreeAsync(second, stream));
  show_pool("one is freed", own);
  void* again = nullptr;
  SHOW_RESULT(again == second, cudaMallocFromPoolAsync(&again, 40 << 20, own, stream));
  SHOW(cudaFreeAsync(static_cast<char*>(again) + 512, stream));
  SHOW(cudaFreeAsync(again, stream));
  SHOW(cudaFreeAsync(first, stream));
  cudaStreamSynchronize(stream);
  show_pool("synchronised", own);

  unsigned long long value = ~0ULL;
  SHOW_FOR((0, 4, 5, 6, 7, 8, 99),
           cudaMemPoolSetAttribute(own, static_cast<cudaMemPoolAttr>(each), &value));
  value = 0;
  SHOW_FOR((1, 5, 6, 7, 8),
           cudaMemPoolSetAttribute(own, static_cast<cudaMemPoolAttr>(each), &value));
  SHOW(cudaDeviceSetMemPool(0, own));
  SHOW(cudaMallocAsync(&first, 4096, stream));
  cudaFreeAsync(first, stream);
  cudaDeviceSynchronize();
  show_pool("kept", own);
  SHOW(cudaMemPoolTrimTo(own, 0));
  show_pool("trimmed", own);

  cudaMemLocation location = kOnDevice;
  cudaMemAccessFlags flags = cudaMemAccessFlagsProtNone;
  SHOW_RESULT(flags, cudaMemPoolGetAccess(&flags, own, &location));
  const auto set_access = [&](int access) {
    const cudaMemAccessDesc wanted{kOnDevice, static_cast<cudaMemAccessFlags>(access)};
    return cudaMemPoolSetAccess(own, &wanted, 1);
  };
  SHOW_FOR((0, 1, 3), set_access(each));
  cudaMallocAsync(&first, 4096, stream);
  SHOW(cudaMemPoolDestroy(own));
  SHOW_RESULT(current == standard, cudaDeviceGetMemPool(&current, 0));
  SHOW(cudaMemsetAsync(first, 0, 4096, stream));
  SHOW(cudaFreeAsync(first, stream));
  SHOW(cudaFreeAsync(device_bytes(64), stream));
  SHOW(cudaFreeAsync(pinned_number(), stream));
  SHOW(cudaFreeAsync(nullptr, stream));
  cudaMallocAsync(&first, 4096, stream);
  SHOW(cudaFree(first));

  properties.maxSize = 32 << 20;
  cudaMemPoolCreate(&own, &properties);
  SHOW_FOR((16, 64), cudaMallocFromPoolAsync(&first, size_t{1} * each << 20, own, stream));
}

inline void show_graph_memory(const char* when) {
  printf("%s:", when);
  for (int attribute = 0; attribute < 4; ++attribute) {
    unsigned long long value = 0;
    cudaDeviceGetGraphMemAttribute(0, static_cast<cudaGraphMemAttributeType>(attribute), &value);
    printf(" %llu", value);
  }
  printf("\n");
}

inline void allocate_in_graphs() {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t allocation = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaMemAllocNodeParams wanted = {};
  wanted.bytesize = 4096;
  SHOW(cudaGraphAddMemAllocNode(&allocation, graph, nullptr, 0, &wanted));
  wanted.poolProps = pool_properties();
  SHOW(cudaGraphAddMemAllocNode(&allocation, graph, nullptr, 0, &wanted));
  cudaMemAllocNodeParams found = {};
  SHOW_RESULT(found.dptr == wanted.dptr, cudaGraphMemAllocNodeGetParams(allocation, &found));
  cudaGraph_t clone = nullptr;
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphAddChildGraphNode(&node, new_graph(), nullptr, 0, graph));
  SHOW(cudaGraphDestroyNode(allocation));
  SHOW(cudaFree(wanted.dptr));
  show_graph_memory("built");

  cudaGraphExec_t exec = instantiate(graph);
  cudaGraphExec_t another = nullptr;
  SHOW(cudaGraphInstantiate(&another, graph, 0));
  SHOW(cudaGraphLaunch(exec, nullptr));
  SHOW(cudaMemset(wanted.dptr, 1, 4096));
  cudaDeviceSynchronize();
  show_graph_memory("launched");
  SHOW(cudaGraphLaunch(exec, nullptr));
  SHOW(cudaFreeAsync(wanted.dptr, nullptr));
  SHOW(cudaGraphLaunch(exec, nullptr));

  cudaGraph_t freeing = new_graph();
  SHOW(cudaGraphAddMemFreeNode(&node, freeing, nullptr, 0, device_bytes(64)));
  SHOW(cudaGraphAddMemFreeNode(&node, freeing, nullptr, 0, wanted.dptr));
  SHOW(cudaGraphAddMemFreeNode(&node, freeing, nullptr, 0, wanted.dptr));
  cudaGraphExec_t frees = instantiate(freeing);
  SHOW(cudaGraphLaunch(frees, nullptr));
  SHOW(cudaGraphLaunch(frees, nullptr));
  cudaGraphExecDestroy(exec);
  exec = instantiate(graph, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  SHOW_FOR((1, 2), cudaGraphLaunch(exec, nullptr));
  cudaGraphExecDestroy(exec);
  cudaGraphDestroy(graph);
  SHOW(cudaMemset(wanted.dptr, 1, 4096));
  SHOW(cudaFree(wanted.dptr));
  cudaDeviceSynchronize();
  SHOW_FOR((1, 0), cudaDeviceGraphMemTrim(each));
  show_graph_memory("trimmed");
  unsigned long long zero = 0;
  SHOW_FOR((0, 1, 2, 3, 4),
           cudaDeviceSetGraphMemAttribute(0, static_cast<cudaGraphMemAttributeType>(each), &zero));
  show_graph_memory("reset");

  graph = new_graph();
  cudaGraphAddMemAllocNode(&allocation, graph, nullptr, 0, &wanted);
  SHOW(cudaGraphAddMemFreeNode(&node, graph, &allocation, 1, wanted.dptr));
  found = wanted;
  SHOW_RESULT(found.dptr == wanted.dptr, cudaGraphAddMemAllocNode(&node, graph, &node, 1, &found));
}
