#pragma once

#include "tools.h"

inline cudaGraph_t chain_of(int* number, std::initializer_list<int> digits) {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t last = nullptr;
  for (const int digit : digits) last = add_append(graph, number, digit, last);
  return graph;
}

inline void show_update(const char* change, cudaGraphExec_t exec, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo info = {};
  const int error = cudaGraphExecUpdate(exec, graph, &info);
  printf("%s: %d, result %d, names a node %d\n", change, error, info.result,
         info.errorNode != nullptr);
}

inline void update_graphs() {
  int* number = pinned_number();
  cudaGraphExec_t exec = instantiate(chain_of(number, {1, 2}));
  show_update("arguments", exec, chain_of(number, {3, 4}));
  SHOW(run(exec, number));
  show_update("a node more", exec, chain_of(number, {5, 6, 7}));
  cudaGraph_t graph = chain_of(number, {5});
  add_append(graph, number, 6);
  show_update("an edge less", exec, graph);
  graph = new_graph();
  cudaGraphNode_t node = add_append(graph, number, 5);
  cudaGraphAddEmptyNode(&node, graph, &node, 1);
  show_update("another type", exec, graph);

  graph = new_graph();
  node = add_append(graph, number, 6, add_append(graph, number, 5));
  Append twice{number, 7};
  twice.node.func = reinterpret_cast<void*>(append_twice);
  SHOW(cudaGraphKernelNodeSetParams(node, &twice.node));
  show_update("another kernel", exec, graph);
  SHOW(run(exec, number));

  // A launch that is under way keeps what it had.
  Gate gate;
  *number = 0;
  gate.close(nullptr);
  cudaGraphLaunch(exec, nullptr);
  show_update("while pending", exec, chain_of(number, {8, 9}));
  cudaGraphLaunch(exec, nullptr);
  gate.open();
  SHOW(*number);
}

inline void set_exec_nodes() {
  int* number = pinned_number();
  char* device = device_bytes(64);
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t one = add_append(graph, number, 1);
  cudaGraphNode_t two = add_append(graph, number, 2, one);
  cudaGraphNode_t empty = nullptr;
  cudaGraphNode_t copy = nullptr;
  cudaGraphAddEmptyNode(&empty, graph, &two, 1);
  cudaGraphAddMemcpyNode1D(&copy, graph, &empty, 1, device, device + 32, 4, kWithin);
  cudaGraphExec_t exec = instantiate(graph);
  const Append seven{number, 7};
  SHOW(cudaGraphExecKernelNodeSetParams(exec, two, &seven.node));
  SHOW(cudaGraphExecKernelNodeSetParams(exec, empty, &seven.node));
  SHOW(cudaGraphExecKernelNodeSetParams(exec, add_append(graph, number, 3, copy), &seven.node));
  SHOW(run(exec, number));
  SHOW(run(instantiate(graph), number));
  SHOW_FOR((0, 8),
           cudaGraphExecMemcpyNodeSetParams1D(exec, copy, device, device + 32, each, kWithin));
  SHOW(cudaGraphExecMemcpyNodeSetParams1D(exec, copy, number, device, 4, kOut));

  exec = instantiate(graph);
  unsigned enabled = 7;
  SHOW(cudaGraphNodeSetEnabled(exec, one, 0));
  SHOW(cudaGraphNodeSetEnabled(exec, empty, 0));
  SHOW_RESULT(enabled, cudaGraphNodeGetEnabled(exec, one, &enabled));
  SHOW(run(exec, number));
  show_update("with a node disabled", exec, graph);
  SHOW(run(exec, number));
}
