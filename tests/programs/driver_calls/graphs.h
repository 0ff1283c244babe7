#pragma once

#include "common.h"

static void try_graphs() {
  CUcontext context = nullptr;
  CUdeviceptr data = 0;
  int* result = nullptr;
  QUIETLY(cuCtxGetCurrent(&context));
  QUIETLY(cuMemAlloc(&data, 16));
  QUIETLY(cuMemAllocHost(reinterpret_cast<void**>(&result), 16));
  int amount = 1;
  void* arguments[] = {&data, &amount};

  const CUDA_MEMSET_NODE_PARAMS fill{data, 0, 3, 4, 4, 1};
  CUDA_KERNEL_NODE_PARAMS kernel{load_add(), 1, 1, 1, 4, 1, 1, 0, arguments};
  CUDA_MEMCPY3D copy;
  memset(&copy, 0, sizeof copy);
  copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = data;
  copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  copy.dstHost = result;
  copy.WidthInBytes = 16;
  copy.Height = copy.Depth = 1;
  const CUDA_HOST_NODE_PARAMS host{[](void* values) { VALUE(static_cast<int*>(values)[3]); },
                                   result};

  CUgraph graph = nullptr;
  CUgraphNode nodes[4] = {};
  CUgraphExec exec = nullptr;
  CUstream stream = nullptr;
  QUIETLY(cuStreamCreate(&stream, 0));
  QUIETLY(cuGraphCreate(&graph, 0));
  QUIETLY(cuGraphAddMemsetNode(&nodes[0], graph, nullptr, 0, &fill, context));
  QUIETLY(cuGraphAddKernelNode(&nodes[1], graph, &nodes[0], 1, &kernel));
  QUIETLY(cuGraphAddMemcpyNode(&nodes[2], graph, &nodes[1], 1, &copy, context));
  QUIETLY(cuGraphAddHostNode(&nodes[3], graph, &nodes[2], 1, &host));
  QUIETLY(cuGraphInstantiate(&exec, graph, 0));
  for (amount = 1; amount < 3; ++amount) {
    QUIETLY(cuGraphExecKernelNodeSetParams(exec, nodes[1], &kernel));
    QUIETLY(cuGraphLaunch(exec, stream));
    QUIETLY(cuStreamSynchronize(stream));
  }
  memset(&copy, 0, sizeof copy);
  kernel = {};
  SHOW(cuGraphMemcpyNodeGetParams(nodes[2], &copy));
  VALUE(copy.srcMemoryType);
  VALUE(copy.srcDevice == data && copy.dstHost == result);
  VALUE(copy.WidthInBytes);
  SHOW(cuGraphKernelNodeGetParams(nodes[1], &kernel));
  VALUE(kernel.blockDimX);
  VALUE(*static_cast<int*>(kernel.kernelParams[1]));

  CUgraphNodeParams any{CU_GRAPH_NODE_TYPE_KERNEL};
  any.kernel.func = kernel.func;
  any.kernel.gridDimX = any.kernel.gridDimY = any.kernel.gridDimZ = 1;
  any.kernel.blockDimX = any.kernel.blockDimY = any.kernel.blockDimZ = 1;
  any.kernel.kernelParams = arguments;
  QUIETLY(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  QUIETLY(cuMemsetD16Async(data, 1, 8, stream));
  SHOW(cuStreamEndCapture(stream, &graph));
  size_t count = 1;
  QUIETLY(cuGraphGetNodes(graph, nodes, &count));
  SHOW(cuGraphAddNode(&nodes[1], graph, nodes, nullptr, count, &any));
  QUIETLY(cuGraphInstantiate(&exec, graph, 0));
  QUIETLY(cuGraphLaunch(exec, stream));
  VALUE(fetch(data, 1)[0]);
}
