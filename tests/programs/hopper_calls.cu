// The calls for clusters and tensor maps, checked against what CUDA documents. It must be linked
// with the driver. An argument names something to do that is not supported.
#include <cuda.h>
#include <cudaTypedefs.h>

#include <cstdio>
#include <cstring>

static int failures = 0;

#define EXPECT(expected, ...) expect(__LINE__, expected, __VA_ARGS__)

static void expect(int line, long long expected, long long found) {
  if (found != expected) printf("line %d: %lld, not %lld\n", line, found, expected);
  failures += found != expected;
}

__device__ unsigned noted_size;

__device__ void note_size() {
#if defined(__CUDA_ARCH__) && !defined(__CUDA_ARCH_FEAT_SM90_ALL)
#error "the default for an H100 is sm_90a"
#endif
  cudaGridDependencySynchronize();
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(noted_size));
}
__global__ void any_size() { note_size(); }
__global__ void __cluster_dims__(2, 1, 1) in_pairs() { note_size(); }
__global__ void __cluster_dims__() some_size() { note_size(); }

/// The size of the last launch's clusters, or else its error.
static int outcome(cudaError_t error) {
  unsigned size = 0;
  cudaMemcpyFromSymbol(&size, noted_size, sizeof size);
  return error != cudaSuccess ? error : size;
}

/// A size of 0 names no cluster.
struct Clusters {
  explicit Clusters(unsigned size, unsigned blocks = 16) {
    attributes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[0].val.programmaticStreamSerializationAllowed = 1;
    attributes[1].id = cudaLaunchAttributeClusterDimension;
    attributes[1].val.clusterDim = {size, 1, 1};
    config = {blocks, 32, 0, nullptr, attributes, size != 0 ? 2U : 1U};
  }

  int launch(void (*kernel)()) const { return outcome(cudaLaunchKernelEx(&config, kernel)); }
  int active(void (*kernel)()) const {
    int count = -1;
    const cudaError_t error = cudaOccupancyMaxActiveClusters(&count, kernel, &config);
    return error != cudaSuccess ? error : count;
  }
  int largest(void (*kernel)()) const {
    int size = -1;
    cudaOccupancyMaxPotentialClusterSize(&size, kernel, &config);
    return size;
  }

  cudaLaunchAttribute attributes[2] = {};
  cudaLaunchConfig_t config;
};

constexpr int kBadSize = cudaErrorInvalidClusterSize;

static void launch_clusters() {
  cudaDeviceProp properties;
  int attribute = 0;
  cudaGetDeviceProperties(&properties, 0);
  cudaDeviceGetAttribute(&attribute, cudaDevAttrClusterLaunch, 0);
  EXPECT(2, properties.clusterLaunch + attribute);
  EXPECT(1, Clusters(0).launch(any_size));
  EXPECT(7, Clusters(7, 14).launch(any_size));
  EXPECT(kBadSize, Clusters(3).launch(any_size));
  EXPECT(2, Clusters(0).launch(in_pairs));
  EXPECT(2, Clusters(2).launch(in_pairs));
  EXPECT(kBadSize, Clusters(4).launch(in_pairs));
  EXPECT(kBadSize, Clusters(0).launch(some_size));
  EXPECT(4, Clusters(4).launch(some_size));
}

static void set_attributes() {
  EXPECT(kBadSize, Clusters(16).launch(any_size));
  EXPECT(8, Clusters(2).largest(any_size));
  cudaFuncSetAttribute(any_size, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  EXPECT(16, Clusters(16).launch(any_size));
  EXPECT(16, Clusters(0).largest(any_size));
  EXPECT(kBadSize, Clusters(17, 17).launch(any_size));

  cudaFuncAttributes found;
  cudaFuncGetAttributes(&found, in_pairs);
  EXPECT(2, found.requiredClusterWidth);
  EXPECT(8, Clusters(0).largest(in_pairs));
  EXPECT(cudaErrorInvalidValue,
         cudaFuncSetAttribute(in_pairs, cudaFuncAttributeRequiredClusterWidth, 4));
  cudaFuncGetAttributes(&found, some_size);
  EXPECT(1, found.clusterDimMustBeSet);
  cudaFuncSetAttribute(some_size, cudaFuncAttributeRequiredClusterWidth, 8);
  EXPECT(kBadSize, Clusters(0).launch(some_size));
  cudaFuncSetAttribute(some_size, cudaFuncAttributeRequiredClusterHeight, 1);
  cudaFuncSetAttribute(some_size, cudaFuncAttributeRequiredClusterDepth, 1);
  EXPECT(8, Clusters(0).launch(some_size));
  EXPECT(kBadSize, Clusters(4).launch(some_size));
}

static void ask_occupancy() {
  // With this much shared memory, each of the 132 SMs holds one block.
  Clusters pairs(2);
  pairs.config.dynamicSmemBytes = 200 << 10;
  EXPECT(0, pairs.active(any_size));
  cudaFuncSetAttribute(any_size, cudaFuncAttributeMaxDynamicSharedMemorySize, 200 << 10);
  EXPECT(66, pairs.active(any_size));
  EXPECT(0, Clusters(0).active(any_size));
  EXPECT(kBadSize, Clusters(4).active(in_pairs));
}

static int run(cudaGraph_t graph) {
  cudaGraphExec_t exec = nullptr;
  cudaGraphInstantiate(&exec, graph, 0);
  return outcome(cudaGraphLaunch(exec, nullptr));
}

static void launch_from_a_graph() {
  Clusters fours(4);
  cudaGraph_t graph = nullptr;
  cudaStreamCreate(&fours.config.stream);
  cudaStreamBeginCapture(fours.config.stream, cudaStreamCaptureModeGlobal);
  cudaLaunchKernelEx(&fours.config, any_size);
  cudaStreamEndCapture(fours.config.stream, &graph);
  EXPECT(4, run(graph));

  cudaGraphNode_t node = nullptr;
  size_t count = 1;
  cudaGraphGetNodes(graph, &node, &count);
  cudaKernelNodeAttrValue value;
  cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributeClusterDimension, &value);
  EXPECT(4, value.clusterDim.x);
  value.clusterDim.x = 5;
  EXPECT(kBadSize,
         cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributeClusterDimension, &value));
  value.clusterDim.x = 2;
  cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributeClusterDimension, &value);
  cudaKernelNodeParams parameters;
  cudaGraphKernelNodeGetParams(node, &parameters);
  parameters.gridDim.x = 6;
  cudaGraphKernelNodeSetParams(node, &parameters);
  EXPECT(2, run(graph));
}

static CUresult encode(CUtensorMap* map, void* address,
                       CUtensorMapInterleave interleave = CU_TENSOR_MAP_INTERLEAVE_NONE) {
  const cuuint64_t sizes[] = {16, 4, 2}, strides[] = {64, 256};
  const cuuint32_t box[] = {8, 2, 1}, steps[] = {1, 1, 1};
  return cuTensorMapEncodeTiled(map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 3, address, sizes, strides,
                                box, steps, interleave, CU_TENSOR_MAP_SWIZZLE_NONE,
                                CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

template <class Function>
static int look_up(const char* name, Function& function, unsigned version = 12000) {
  cudaDriverEntryPointQueryResult status;
  EXPECT(cudaSuccess, cudaGetDriverEntryPointByVersion(name, reinterpret_cast<void**>(&function),
                                                       version, cudaEnableDefault, &status));
  EXPECT(status == cudaDriverEntryPointSuccess, function != nullptr);
  return status;
}

static void call_the_driver() {
  PFN_cuTensorMapReplaceAddress_v12000 replace = nullptr;
  EXPECT(cudaDriverEntryPointSymbolNotFound, look_up("cuserid", replace));
  EXPECT(cudaDriverEntryPointVersionNotSufficent,
         look_up("cuTensorMapReplaceAddress", replace, 11080));
  EXPECT(cudaDriverEntryPointSuccess, look_up("cuTensorMapReplaceAddress", replace));

  char* memory = nullptr;
  cudaMalloc(&memory, 1024);
  cudaGetLastError();
  CUtensorMap moved, direct;
  EXPECT(CUDA_SUCCESS, cuInit(0));
  EXPECT(CUDA_SUCCESS, encode(&moved, memory));
  EXPECT(CUDA_SUCCESS, encode(&direct, memory + 512));
  EXPECT(CUDA_SUCCESS, replace(&moved, memory + 512));
  EXPECT(CUDA_ERROR_INVALID_VALUE, replace(&moved, memory + 4));
  EXPECT(0, memcmp(&moved, &direct, sizeof moved));
  EXPECT(cudaSuccess, cudaGetLastError());

  const char* text = nullptr;
  cuGetErrorName(CUDA_ERROR_INVALID_VALUE, &text);
  EXPECT(0, strcmp(text, "CUDA_ERROR_INVALID_VALUE"));
  cuGetErrorString(CUDA_ERROR_INVALID_VALUE, &text);
  EXPECT(0, strcmp(text, "invalid argument"));
  int version = 0;
  cuDriverGetVersion(&version);
  EXPECT(true, version >= 12000);
}

static void fill_through_the_driver() {
  unsigned long long* memory = nullptr;
  cudaMallocManaged(&memory, sizeof *memory);
  const auto address = reinterpret_cast<CUdeviceptr>(memory);
  EXPECT(CUDA_SUCCESS, cuMemsetD32Async(address, 0x11223344, 2, nullptr));
  EXPECT(CUDA_SUCCESS, cuMemsetD16Async(address + 2, 0x5566, 2, nullptr));
  EXPECT(CUDA_ERROR_INVALID_VALUE, cuMemsetD32Async(address + 2, 0, 1, nullptr));
  decltype(&cuMemsetD8Async) own_stream = nullptr;
  cudaGetDriverEntryPointByVersion("cuMemsetD8Async", reinterpret_cast<void**>(&own_stream), 12000,
                                   cudaEnablePerThreadDefaultStream);
  EXPECT(true, own_stream != &cuMemsetD8Async);
  EXPECT(CUDA_SUCCESS, own_stream(address, 0x77, 1, nullptr));
  cudaStreamSynchronize(cudaStreamPerThread);
  EXPECT(0x1122556655663377, *memory);
}

int main(int argc, char** argv) {
  CUtensorMap map;
  if (argc > 1 && strcmp(argv[1], "interleave") == 0) {
    EXPECT(CUDA_SUCCESS, cuInit(0));
    return encode(&map, nullptr, CU_TENSOR_MAP_INTERLEAVE_16B);
  }
  if (argc > 1) {
    CUresult (*call)() = nullptr;
    look_up(argv[1], call);
    return call();
  }
  launch_clusters();
  set_attributes();
  ask_occupancy();
  launch_from_a_graph();
  call_the_driver();
  fill_through_the_driver();
  if (failures == 0) printf("PASS\n");
  return failures;
}
