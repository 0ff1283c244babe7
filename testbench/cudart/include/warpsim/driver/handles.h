// What all of the driver API shares. Its numbers and layouts are CUDA's binary interface, and its
// headers are C as well as C++.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
// A program may pass any number.
#define WARPSIM_INT : int
#define WARPSIM_BEGIN_CALLS extern "C" {
#define WARPSIM_END_CALLS }
#else
#define WARPSIM_INT
#define WARPSIM_BEGIN_CALLS
#define WARPSIM_END_CALLS
#endif

#define CUDAAPI
#define CUDA_CB

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef unsigned long long CUtexObject;
typedef unsigned long long CUsurfObject;
typedef struct CUctx_st* CUcontext;
typedef struct CUmod_st* CUmodule;
typedef struct CUlib_st* CUlibrary;
typedef struct CUfunc_st* CUfunction;
typedef struct CUkern_st* CUkernel;
typedef struct CUlinkState_st* CUlinkState;
typedef struct cudaArray* CUarray;
typedef struct CUstream_st* CUstream;
typedef struct CUevent_st* CUevent;
typedef struct CUgraph_st* CUgraph;
typedef struct CUgraphNode_st* CUgraphNode;
typedef struct CUgraphExec_st* CUgraphExec;
typedef struct CUmemPoolHandle_st* CUmemoryPool;
typedef struct CUuserObject_st* CUuserObject;
typedef void (*CUhostFn)(void* data);

#define CU_DEVICE_CPU ((CUdevice)-1)
#define CU_DEVICE_INVALID ((CUdevice)-2)
