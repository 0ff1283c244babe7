#pragma once

#include "tools.h"

inline void build_graphs() {
  int* number = pinned_number();
  cudaGraph_t graph = nullptr;
  SHOW_FOR((1, 0), cudaGraphCreate(&graph, each));
  SHOW(run(instantiate(graph), number));
  cudaGraphNode_t three = add_append(graph, number, 3);
  cudaGraphNode_t one = add_append(graph, number, 1);
  cudaGraphNode_t two = add_append(graph, number, 2, one);
  SHOW(cudaGraphAddDependencies(graph, &two, &three, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &two, &three, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, &two, &two, nullptr, 1));
  SHOW(cudaGraphAddDependencies(graph, nullptr, nullptr, nullptr, 0));
  SHOW(cudaGraphAddDependencies(new_graph(), &one, &three, nullptr, 1));
  describe("chain", graph);
  cudaGraphExec_t exec = instantiate(graph);
  SHOW(run(exec, number));

  SHOW(cudaGraphAddDependencies(graph, &three, &one, nullptr, 1));
  cudaGraphExec_t circular = nullptr;
  SHOW(cudaGraphInstantiate(&circular, graph, 0));
  cudaGraphInstantiateParams details = {};
  SHOW(cudaGraphInstantiateWithParams(&circular, graph, &details));
  SHOW(details.result_out);
  SHOW_FOR((1, 2), cudaGraphRemoveDependencies(graph, &three, &one, nullptr, 1));

  cudaGraphNode_t from[4] = {};
  cudaGraphNode_t to[4] = {};
  size_t count = 0;
  SHOW_RESULT(count, cudaGraphGetNodes(graph, from, &count));
  count = 2;
  SHOW_RESULT(count, cudaGraphGetNodes(graph, from, &count));
  SHOW_RESULT(count, cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
  SHOW(cudaGraphGetEdges(graph, from, nullptr, nullptr, &count));
  count = 4;
  SHOW_RESULT(count, cudaGraphGetEdges(graph, from, to, nullptr, &count));
  SHOW(from[0] == one && to[0] == two && from[1] == two && to[1] == three && from[2] == nullptr);
  SHOW_RESULT(count == 1 && from[0] == one, cudaGraphGetRootNodes(graph, from, &count));
  SHOW_RESULT(from[0] == three, cudaGraphNodeGetDependentNodes(two, from, nullptr, &count));
  SHOW(cudaGraphGetNodes(graph, nullptr, nullptr));

  cudaGraph_t clone = nullptr;
  cudaGraphNode_t twin = nullptr;
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphNodeFindInClone(&twin, two, graph));
  SHOW(cudaGraphNodeFindInClone(&twin, two, clone));
  SHOW(cudaGraphDestroyNode(twin));
  SHOW(cudaGraphNodeFindInClone(&twin, two, clone));
  describe("clone", clone);
  SHOW(cudaGraphDestroy(graph));
  SHOW(run(exec, number));

  unsigned long long flags = 0;
  SHOW_FOR((0, 2, 16, 8, 1), cudaGraphInstantiate(&exec, clone, each));
  SHOW_RESULT(flags, cudaGraphExecGetFlags(exec, &flags));
  SHOW(cudaGraphUpload(exec, nullptr));
  SHOW(cudaGraphLaunch(nullptr, nullptr));
  SHOW(cudaGraphDestroy(nullptr));
  SHOW(cudaGraphExecDestroy(nullptr));
  SHOW(cudaGraphInstantiate(&exec, nullptr, 0));
}

inline void add_bad_nodes() {
  int* number = pinned_number();
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node = nullptr;
  const cudaGraphNode_t stranger = add_append(new_graph(), number, 1);
  const cudaGraphNode_t kernel = add_append(graph, number, 1);
  const cudaGraphNode_t twice[2] = {kernel, kernel};
  SHOW(cudaGraphAddEmptyNode(&node, graph, &stranger, 1));
  SHOW(cudaGraphAddEmptyNode(&node, graph, twice, 2));
  SHOW(cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
  SHOW(cudaGraphAddEmptyNode(nullptr, graph, nullptr, 0));

  Append launch{number, 1};
  launch.node.blockDim = 2048;
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch.node));
  launch.node.blockDim = 1;
  launch.node.kernelParams = nullptr;
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch.node));
  launch.node.func = nullptr;
  SHOW(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch.node));
  SHOW_RESULT(*static_cast<int*>(launch.node.kernelParams[1]),
              cudaGraphKernelNodeGetParams(kernel, &launch.node));
  SHOW(launch.node.func == reinterpret_cast<void*>(append));
  cudaKernelNodeAttrValue value = {};
  value.priority = -99;
  SHOW(cudaGraphKernelNodeSetAttribute(kernel, cudaLaunchAttributePriority, &value));
  SHOW_RESULT(value.priority,
              cudaGraphKernelNodeGetAttribute(kernel, cudaLaunchAttributePriority, &value));

  char* device = device_bytes(64);
  cudaMemsetParams fill{device, 16, 0x41424344, 0, 2, 2};
  const auto add_fill = [&](int element_bytes) {
    fill.elementSize = element_bytes;
    return cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill);
  };
  SHOW_FOR((0, 3, 8, 1, 2, 4), add_fill(each));
  SHOW(cudaGraphMemsetNodeGetParams(kernel, &fill));
  fill.dst = device + 2;
  SHOW(add_fill(4));
  fill = {device, 0, 0, 1, 0, 1};
  SHOW(add_fill(1));
  fill.width = 1 << 30;
  SHOW(add_fill(1));
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, device, device + 32, 0, kWithin));
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, nullptr, device, 4, kWithin));
  SHOW(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, number, device + 60, 4, kOut));
  cudaMemcpy3DParms copy = {};
  SHOW_RESULT(copy.extent.width, cudaGraphMemcpyNodeGetParams(node, &copy));
  const cudaHostNodeParams nothing = {};
  SHOW(cudaGraphAddHostNode(&node, graph, nullptr, 0, &nothing));
  SHOW(cudaGraphAddEventRecordNode(&node, graph, nullptr, 0, nullptr));

  graph = new_graph();
  cudaGraphNodeParams general = {};
  general.type = cudaGraphNodeTypeMemset;
  general.memset = {device, 16, 0x4142, 2, 3, 2};
  SHOW(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &general));
  general.memset.value = 0x4344;
  SHOW(cudaGraphNodeSetParams(node, &general));
  char text[33] = {};
  cudaGraphAddMemcpyNode1D(&node, graph, &node, 1, text, device, 32, kOut);
  run(instantiate(graph), number);
  puts(text);
  general.type = static_cast<cudaGraphNodeType>(12);
  SHOW(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &general));
}

inline void nest_graphs() {
  int* number = pinned_number();
  cudaGraph_t inner = new_graph();
  add_append(inner, number, 3, add_append(inner, number, 2));
  cudaGraph_t outer = new_graph();
  cudaGraphNode_t node = add_append(outer, number, 1);
  SHOW(cudaGraphAddChildGraphNode(&node, outer, &node, 1, inner));
  cudaGraph_t embedded = nullptr;
  SHOW_RESULT(embedded == inner, cudaGraphChildGraphNodeGetGraph(node, &embedded));
  add_append(inner, number, 9);
  describe("embedded", embedded);
  SHOW(cudaGraphDestroy(embedded));
  node = add_append(outer, number, 4, node);
  cudaEvent_t event = new_event();
  SHOW(cudaGraphAddEventRecordNode(&node, outer, &node, 1, event));
  cudaGraphExec_t records = instantiate(outer);

  cudaGraph_t waiting = new_graph();
  SHOW(cudaGraphAddEventWaitNode(&node, waiting, nullptr, 0, event));
  add_append(waiting, number, 5, node);
  cudaGraphExec_t waits = instantiate(waiting);
  Gate gate;
  cudaStream_t first = new_stream();
  cudaStream_t second = new_stream();
  gate.close(first);
  cudaGraphLaunch(records, first);
  cudaGraphLaunch(waits, second);
  SHOW(cudaEventQuery(event));
  SHOW(cudaGraphExecDestroy(records));
  gate.open();
  SHOW(*number);

  // Launches of one executable graph keep their order, in whatever streams.
  *number = 0;
  gate.close(first);
  cudaGraphLaunch(waits, first);
  cudaGraphLaunch(waits, second);
  SHOW(cudaStreamQuery(second));
  gate.open();
  SHOW(*number);
}

inline void own_user_objects() {
  static volatile int destroyed = 0;
  const cudaHostFn_t destroy = [](void* /*object*/) { destroyed = 1; };
  cudaUserObject_t object = nullptr;
  int dummy = 0;
  SHOW(cudaUserObjectCreate(&object, &dummy, destroy, 0, cudaUserObjectNoDestructorSync));
  SHOW_FOR((0, 1), cudaUserObjectCreate(&object, &dummy, destroy, 1, each));
  cudaGraph_t graph = new_graph();
  SHOW_FOR((0, 1), cudaGraphRetainUserObject(graph, object, each, cudaGraphUserObjectMove));
  cudaGraphExec_t exec = instantiate(graph);
  cudaGraphDestroy(graph);
  cudaDeviceSynchronize();
  SHOW(destroyed);
  cudaGraphExecDestroy(exec);
  for (long spins = 0; destroyed == 0 && spins < 4000000000; ++spins) {
  }
  SHOW(destroyed);
}
