// Kernels' attributes, launches and occupancy.
#include <algorithm>
#include <array>

#include "cuda/driver_call.h"
#include "cudart/kernel.h"
#include "cudart/launch_request.h"

namespace warpsim::cudart {
namespace {

cudaLaunchConfig_t runtimes_form(const CUlaunchConfig& given) {
  return {{given.gridDimX, given.gridDimY, given.gridDimZ},
          {given.blockDimX, given.blockDimY, given.blockDimZ},
          given.sharedMemBytes,
          given.hStream,
          same_layout<cudaLaunchAttribute>(given.attrs),
          given.numAttrs};
}

/// In the order of CUfunction_attribute.
std::array<int, CU_FUNC_ATTRIBUTE_MAX> listed(const cudaFuncAttributes& a) {
  const auto bytes = [](size_t count) { return static_cast<int>(count); };
  return {a.maxThreadsPerBlock,
          bytes(a.sharedSizeBytes),
          bytes(a.constSizeBytes),
          bytes(a.localSizeBytes),
          a.numRegs,
          a.ptxVersion,
          a.binaryVersion,
          a.cacheModeCA,
          a.maxDynamicSharedSizeBytes,
          a.preferredShmemCarveout,
          a.clusterDimMustBeSet,
          a.requiredClusterWidth,
          a.requiredClusterHeight,
          a.requiredClusterDepth,
          a.nonPortableClusterSizeAllowed,
          a.clusterSchedulingPolicyPreference};
}

}  // namespace

extern "C" {

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  if (value == nullptr || attribute < 0 || attribute >= CU_FUNC_ATTRIBUTE_MAX)
    return invalid_value();
  cudaFuncAttributes attributes{};
  const cudaError_t error = cudaFuncGetAttributes(&attributes, function);
  if (error == cudaSuccess) *value = listed(attributes).at(static_cast<size_t>(attribute));
  return as_result(error);
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice device) {
  return as_result(cudaKernelSetAttributeForDevice(
      kernel, static_cast<cudaFuncAttribute>(attribute), value, device));
}

CUresult cuFuncLoad(CUfunction function) {
  return driver_call([&](Runtime& runtime) { program_of(runtime, function); });
}

CUresult cuFuncIsLoaded(CUfunctionLoadingState* state, CUfunction function) {
  return driver_call([&](Runtime& runtime) {
    find_kernel(runtime, function);
    give(state, CU_FUNCTION_LOADING_STATE_LOADED);
  });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* configuration, CUfunction function,
                          void** arguments, void** extra) {
  if (configuration == nullptr) return invalid_value();
  return as_result(launch(function, runtimes_form(*configuration), arguments, extra));
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** arguments, void** extra) {
  return as_result(launch(
      function,
      {{grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream, nullptr, 0},
      arguments, extra));
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                   unsigned grid_z, unsigned block_x, unsigned block_y,
                                   unsigned block_z, unsigned shared_bytes, CUstream stream,
                                   void** arguments) {
  return as_result(cudaLaunchCooperativeKernel(function, {grid_x, grid_y, grid_z},
                                               {block_x, block_y, block_z}, arguments, shared_bytes,
                                               stream));
}

// Of the block sizes that keep the most threads on an SM, it gives the largest.
CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* blocks, int* threads, CUfunction function,
                                                   CUoccupancyB2DSize shared_bytes_of,
                                                   size_t shared_bytes, int most_threads,
                                                   unsigned flags) {
  if (blocks == nullptr || threads == nullptr || most_threads < 0) return invalid_value();
  int size = 0;
  int sms = 0;
  if (const CUresult result =
          cuFuncGetAttribute(&size, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function))
    return result;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  if (most_threads != 0) size = std::min(size, most_threads);
  *blocks = *threads = 0;
  for (constexpr int kStep = kWarpSize; size > 0; size = (size - 1) / kStep * kStep) {
    int resident = 0;
    const size_t bytes = shared_bytes_of != nullptr ? shared_bytes_of(size) : shared_bytes;
    if (const cudaError_t error = cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            &resident, function, size, bytes, flags))
      return as_result(error);
    if (resident * sms * size <= *blocks * *threads) continue;
    *blocks = resident * sms;
    *threads = size;
  }
  return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxPotentialBlockSize(int* blocks, int* threads, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes,
                                          int most_threads) {
  return cuOccupancyMaxPotentialBlockSizeWithFlags(blocks, threads, function, shared_bytes_of,
                                                   shared_bytes, most_threads, 0);
}

CUresult cuOccupancyMaxActiveClusters(int* clusters, CUfunction function,
                                      const CUlaunchConfig* configuration) {
  if (configuration == nullptr) return invalid_value();
  const cudaLaunchConfig_t converted = runtimes_form(*configuration);
  return as_result(cudaOccupancyMaxActiveClusters(clusters, function, &converted));
}

CUresult cuOccupancyMaxPotentialClusterSize(int* blocks, CUfunction function,
                                            const CUlaunchConfig* configuration) {
  if (configuration == nullptr) return invalid_value();
  const cudaLaunchConfig_t converted = runtimes_form(*configuration);
  return as_result(cudaOccupancyMaxPotentialClusterSize(blocks, function, &converted));
}
}

}  // namespace warpsim::cudart
