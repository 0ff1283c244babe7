// Calls that no source file makes with warpsim's headers: a compiler's start-up code does, or a
// program that was built for another version of CUDA.
#pragma once

#include <cuda_runtime_api.h>
#include <warpsim/driver_calls.h>

#undef cudaGetDeviceProperties
#undef cudaRuntimeGetVersion

// NOLINTBEGIN(bugprone-reserved-identifier): they are CUDA's names.
extern "C" {

void** __cudaRegisterFatBinary(const void* wrapper);
void __cudaRegisterFatBinaryEnd(void** handle);
void __cudaUnregisterFatBinary(void** handle);
void __cudaRegisterFunction(void** handle, const void* stub, const char* name);
void __cudaRegisterVar(void** handle, const void* shadow, const char* address, const char* name);
void __cudaRegisterManagedVar(void** handle, void** pointer, const char* address, const char* name);
void __cudaBindManagedVariables();
char __cudaInitModule(void** handle);
unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t shared_bytes,
                                          cudaStream_t stream);
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream);
cudaError_t __cudaGetKernel(const void** handle, const void* stub);

cudaError_t cudaGetDeviceProperties(void* properties, int device);
cudaError_t cudaRuntimeGetVersion(int* version);
cudaError_t cudaMemAdvise_v1(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                             int device);

CUresult cuGetExportTable(const void** table, const CUuuid* id);
CUresult cuGetProcAddress_v1(const char* name, void** function, int version, cuuint64_t flags);
CUresult cuCtxCreate_v3(CUcontext* context, void* affinities, int count, unsigned flags,
                        CUdevice device);
CUresult cuGraphInstantiate_v2(CUgraphExec* exec, CUgraph graph, CUgraphNode* wrong_node, char* log,
                               size_t log_bytes);
CUresult cuGraphExecUpdate_v1(CUgraphExec exec, CUgraph graph, CUgraphNode* wrong_node,
                              CUgraphExecUpdateResult* result);
}
// NOLINTEND(bugprone-reserved-identifier)
