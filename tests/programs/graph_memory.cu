// Which graphs may free a graph's allocation, as cuda_runtime_api.h documents it, and which
// launches share memory.
#include <cuda_runtime.h>

#include <cstdio>

#include "async_cases/pools.h"

#define EXPECT(condition) expect(condition, __LINE__)

constexpr size_t kBytes = 32 << 20;

int failures = 0;

void expect(bool holds, int line) {
  if (holds) return;
  printf("FAIL at line %d\n", line);
  ++failures;
}

/// A graph whose nodes each follow the one before.
struct Chain {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t last = nullptr;

  void* allocate() {
    cudaMemAllocNodeParams wanted = {};
    wanted.poolProps = pool_properties();
    wanted.bytesize = kBytes;
    const cudaGraphNode_t before = last;
    EXPECT(cudaGraphAddMemAllocNode(&last, graph, &before, before ? 1 : 0, &wanted) == cudaSuccess);
    return wanted.dptr;
  }
  bool frees(void* pointer) {
    cudaGraphNode_t node = nullptr;
    if (cudaGraphAddMemFreeNode(&node, graph, &last, last ? 1 : 0, pointer) != cudaSuccess)
      return false;
    last = node;
    return true;
  }
};

void free_a_reused_address_elsewhere() {
  Chain owner;
  void* first = owner.allocate();
  EXPECT(owner.frees(first));
  void* second = owner.allocate();
  EXPECT(second == first);
  EXPECT(owner.allocate() != first);
  cudaGraphExec_t allocates = instantiate(owner.graph, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  for (int i = 0; i < 2; ++i) {
    Chain other;
    EXPECT(other.frees(second));
    EXPECT(!other.frees(second));
    EXPECT(cudaGraphLaunch(allocates, nullptr) == cudaSuccess);
    EXPECT(cudaGraphLaunch(instantiate(other.graph), nullptr) == cudaSuccess);
  }
  EXPECT(!owner.frees(second));
}

void free_what_its_owner_frees() {
  Chain owner;
  void* pointer = owner.allocate();
  EXPECT(owner.frees(pointer));
  EXPECT(!owner.frees(pointer));
  instantiate(owner.graph);
  cudaGraphDestroy(owner.graph);
  EXPECT(!Chain().frees(pointer));
}

unsigned long long footprint() {
  unsigned long long bytes = 0;
  cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &bytes);
  return bytes;
}

void launch_with_scratch(cudaStream_t stream) {
  Chain chain;
  EXPECT(chain.frees(chain.allocate()));
  EXPECT(cudaGraphLaunch(instantiate(chain.graph), stream) == cudaSuccess);
}

void share_only_in_order() {
  cudaStream_t stream = new_stream();
  launch_with_scratch(stream);
  launch_with_scratch(stream);
  EXPECT(footprint() == kBytes);
  launch_with_scratch(new_stream());
  EXPECT(footprint() == 2 * kBytes);
  cudaDeviceSynchronize();
  launch_with_scratch(new_stream());
  EXPECT(footprint() == 2 * kBytes);
  cudaDeviceSynchronize();
  cudaDeviceGraphMemTrim(0);
  EXPECT(footprint() == 0);
}

int main() {
  share_only_in_order();
  free_a_reused_address_elsewhere();
  free_what_its_owner_frees();
  if (failures == 0) puts("PASS");
  return failures;
}
