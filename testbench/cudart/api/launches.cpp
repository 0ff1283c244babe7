#include <vector>

#include "cudart/launch_request.h"

namespace warpsim::cudart {
namespace {

/// A stack, since the arguments of one launch may make another.
std::vector<cudaLaunchConfig_t>& pushed_configurations() {
  thread_local std::vector<cudaLaunchConfig_t> stack;
  return stack;
}

}  // namespace

extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  pushed_configurations().push_back({grid, block, shared_bytes, stream, nullptr, 0});
  return 0;
}

// warpsim's own, for the programs that clang builds with a per-thread default stream.
unsigned __cudaPushCallConfiguration_ptsz(dim3 grid, dim3 block, size_t shared_bytes,
                                          cudaStream_t stream) {
  return __cudaPushCallConfiguration(grid, block, shared_bytes,
                                     stream != nullptr ? stream : cudaStreamPerThread);
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  if (pushed_configurations().empty()) return fail_call(cudaErrorMissingConfiguration);
  const cudaLaunchConfig_t& top = pushed_configurations().back();
  std::tie(*grid, *block, *shared_bytes, *stream) =
      std::tie(top.gridDim, top.blockDim, top.dynamicSmemBytes, top.stream);
  pushed_configurations().pop_back();
  return cudaSuccess;
}

// A kernel's handle is the address of its host stub.
cudaError_t __cudaGetKernel(const void** handle, const void* stub) {
  *handle = stub;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return launch(kernel, {grid, block, shared_bytes, stream, nullptr, 0}, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  cudaLaunchAttribute cooperative{cudaLaunchAttributeCooperative, {}};
  cooperative.val.cooperative = 1;
  return launch(kernel, {grid, block, shared_bytes, stream, &cooperative, 1}, arguments);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* kernel,
                                void** arguments) {
  if (configuration == nullptr) return fail_call(cudaErrorInvalidValue);
  return launch(kernel, *configuration, arguments);
}
}

}  // namespace warpsim::cudart
