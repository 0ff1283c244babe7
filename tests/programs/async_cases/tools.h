#pragma once

#include "../runtime_calls/show.h"

/// The digits of the number say in which order kernels ran.
__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }
__global__ void append_twice(int* number, int digit) { *number = *number * 100 + digit * 11; }

__global__ void await_host(const volatile int* flag) {
  while (*flag == 0) {
  }
}

inline int* pinned_number() {
  int* number = nullptr;
  cudaMallocHost(&number, sizeof *number);
  *number = 0;
  return number;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

inline cudaEvent_t new_event() {
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  return event;
}

inline cudaGraph_t new_graph() {
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  return graph;
}

/// Holds a stream up until it is opened.
class Gate {
 public:
  void close(cudaStream_t stream) {
    *flag_ = 0;
    await_host<<<1, 1, 0, stream>>>(flag_);
  }
  void open() {
    *flag_ = 1;
    cudaDeviceSynchronize();
  }

 private:
  volatile int* flag_ = pinned_number();
};

struct Append {
  int* number;
  int digit;
  void* arguments[2]{&number, &digit};
  cudaKernelNodeParams node{reinterpret_cast<void*>(append), 1, 1, 0, arguments, nullptr};
};

inline cudaGraphNode_t add_append(cudaGraph_t graph, int* number, int digit,
                                  cudaGraphNode_t after = nullptr) {
  const Append kernel{number, digit};
  cudaGraphNode_t node = nullptr;
  cudaGraphAddKernelNode(&node, graph, &after, after != nullptr ? 1 : 0, &kernel.node);
  return node;
}

inline cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags = 0) {
  cudaGraphExec_t exec = nullptr;
  cudaGraphInstantiate(&exec, graph, flags);
  return exec;
}

/// The number that one launch makes, or its error negated.
inline int run(cudaGraphExec_t exec, int* number) {
  *number = 0;
  const int error = cudaGraphLaunch(exec, nullptr);
  cudaDeviceSynchronize();
  return error != 0 ? -error : *number;
}

/// Each node's type, and then each edge by the places of its nodes.
inline void describe(const char* name, cudaGraph_t graph) {
  cudaGraphNode_t nodes[16];
  size_t count = 16;
  printf("%s: %d,", name, cudaGraphGetNodes(graph, nodes, &count));
  for (size_t i = 0; i < count && graph != nullptr; ++i) {
    cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
    cudaGraphNodeGetType(nodes[i], &type);
    cudaGraphNode_t before[16];
    size_t edges = 16;
    cudaGraphNodeGetDependencies(nodes[i], before, nullptr, &edges);
    printf(" type %d after {", type);
    for (size_t j = 0; j < count; ++j) {
      for (size_t edge = 0; edge < edges; ++edge) {
        if (before[edge] == nodes[j]) printf("%zu", j);
      }
    }
    printf("}");
  }
  printf("\n");
}
