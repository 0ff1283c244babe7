// The driver API, for C and C++.
#pragma once

#define __cuda_cuda_h__
#define CUDA_VERSION 12000

#ifdef __cplusplus
// Many programs include this and then use only the runtime API.
#include "cuda_runtime.h"
#endif

#include "warpsim/driver_calls.h"
// Made by the build: the type of each function. No name is overloaded yet.
#include "warpsim/driver_function_types.h"
// Likewise: the version, and the default stream, that each plain name stands for.
#include "warpsim/driver_names.h"

#ifdef __cplusplus
// CUDA 13 gave these names more arguments. A source file may use either form.
inline CUresult cuCtxCreate(CUcontext* context, CUctxCreateParams* parameters, unsigned flags,
                            CUdevice device) {
  return cuCtxCreate_v4(context, parameters, flags, device);
}
inline CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t bytes, CUmemLocation location,
                                   unsigned flags, CUstream stream) {
  return cuMemPrefetchAsync_v2(address, bytes, location, flags, stream);
}
inline CUresult cuMemAdvise(CUdeviceptr address, size_t bytes, CUmem_advise advice,
                            CUmemLocation location) {
  return cuMemAdvise_v2(address, bytes, advice, location);
}
inline CUresult cuGraphAddNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after,
                               const CUgraphEdgeData* data, size_t count,
                               CUgraphNodeParams* parameters) {
  return cuGraphAddNode_v2(node, graph, after, data, count, parameters);
}
#endif
