#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "cudart/hints.h"
#include "cudart/kernel.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

/// A stack, since the arguments of one launch may make another.
std::vector<cudaLaunchConfig_t>& pushed_configurations() {
  thread_local std::vector<cudaLaunchConfig_t> stack;
  return stack;
}

cudaError_t error_of(const Refusal& refusal) {
  if (refusal.kind == Refusal::Kind::kCooperativeSize) return cudaErrorCooperativeLaunchTooLarge;
  if (refusal.kind == Refusal::Kind::kResources) return cudaErrorLaunchOutOfResources;
  return refusal.kind == Refusal::Kind::kShape && kMajorVersion < 13 ? cudaErrorInvalidConfiguration
                                                                     : cudaErrorInvalidValue;
}

cudaError_t error_of(const Fault& fault) {
  switch (fault.kind) {
    case Fault::Kind::kMisalignedAddress:
      return cudaErrorMisalignedAddress;
    case Fault::Kind::kAssertion:
      return cudaErrorAssert;
    case Fault::Kind::kTrap:
      return cudaErrorLaunchFailure;
    case Fault::Kind::kIllegalInstruction:
      return cudaErrorIllegalInstruction;
    default:
      return cudaErrorIllegalAddress;
  }
}

/// A cluster of one block is what every launch has, and a size of all zeros asks for nothing.
void check_cluster(const Dim3& cluster, const Dim3& grid) {
  if (std::max({cluster.x, cluster.y, cluster.z}) == 0) return;
  require(cluster.volume() != 0 && grid.x % cluster.x == 0 && grid.y % cluster.y == 0 &&
              grid.z % cluster.z == 0,
          cudaErrorInvalidClusterSize);
  if (cluster.volume() > 1)
    throw UnsupportedError("a launch with clusters of more than one block is not supported");
}

struct LaunchRequest {
  LaunchShape shape;
  /// Each may be recorded as late as the kernel's end, and is.
  std::vector<CUevent_st*> events{};
};

void apply_attribute(Runtime& runtime, const cudaLaunchAttribute& attribute,
                     LaunchRequest& request) {
  const cudaLaunchAttributeValue& value = attribute.val;
  switch (attribute.id) {
    case cudaLaunchAttributeCooperative:
      request.shape.cooperative = value.cooperative != 0;
      break;
    case cudaLaunchAttributeClusterDimension:
      check_cluster({value.clusterDim.x, value.clusterDim.y, value.clusterDim.z},
                    request.shape.grid);
      break;
    case cudaLaunchAttributeProgrammaticEvent:
    case cudaLaunchAttributeLaunchCompletionEvent:
      // Both begin with the event.
      request.events.push_back(&runtime.context.events[value.launchCompletionEvent.event]);
      require(!request.events.back()->timed, cudaErrorNotSupported);
      break;
    case cudaLaunchAttributeAccessPolicyWindow:
      check_access_window(runtime, value.accessPolicyWindow);
      break;
    case cudaLaunchAttributePreferredSharedMemoryCarveout:
      require(value.sharedMemCarveout <= cudaSharedmemCarveoutMaxShared);
      break;
    default:
      // The others are hints, or allow an overlap that need not happen.
      require(attribute.id >= 0 && attribute.id <= cudaLaunchAttributeNvlinkUtilCentricScheduling &&
              attribute.id != cudaLaunchAttributeSynchronizationPolicy);
  }
}

LaunchRequest request_of(Runtime& runtime, const void* kernel,
                         const cudaLaunchConfig_t& configuration) {
  const auto extent = [](dim3 size) { return Dim3{size.x, size.y, size.z}; };
  LaunchRequest request{{extent(configuration.gridDim), extent(configuration.blockDim),
                         configuration.dynamicSmemBytes}};
  require(configuration.attrs != nullptr || configuration.numAttrs == 0);
  for (const cudaLaunchAttribute& attribute :
       std::span(configuration.attrs, configuration.numAttrs))
    apply_attribute(runtime, attribute, request);
  find_kernel(runtime, kernel);
  const auto [x, y, z] = runtime.registry.settings(kernel).cluster;
  check_cluster({x, y, z}, request.shape.grid);
  return request;
}

std::vector<uint8_t> parameters_of(const Program& program, void** arguments) {
  require(arguments != nullptr || program.parameters.empty());
  std::vector<uint8_t> parameters(program.parameter_bytes);
  for (size_t i = 0; i < program.parameters.size(); ++i) {
    require(arguments[i] != nullptr);
    std::memcpy(parameters.data() + program.parameters[i].offset, arguments[i],
                program.parameters[i].bytes);
  }
  return parameters;
}

bool can_print(const Program& program) {
  return std::any_of(program.code.begin(), program.code.end(), [](const Instruction& instruction) {
    return instruction.operation.opcode == Opcode::kPrint;
  });
}

cudaError_t launch(const void* kernel, const cudaLaunchConfig_t& configuration, void** arguments) {
  return stream_call(configuration.stream, [&](Runtime& runtime) {
    const LaunchRequest request = request_of(runtime, kernel, configuration);
    const Program& program = program_of(runtime, kernel);
    const LaunchShape shape = with_attributes(request.shape, runtime, kernel);
    if (const std::optional<Refusal> refusal = runtime.runner().check(program, shape))
      throw ApiError{error_of(*refusal)};

    // On silicon the launch has returned by then, so the fault shows in the calls after it.
    if (const std::optional<Fault> fault =
            runtime.runner().launch(program, shape, parameters_of(program, arguments))) {
      runtime.context.sticky_error = error_of(*fault);
    }
    if (can_print(program)) runtime.context.has_printf_buffer = true;
    for (CUevent_st* event : request.events) event->cycle = runtime.device().now();
  });
}

}  // namespace

extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  pushed_configurations().push_back({grid, block, shared_bytes, stream, nullptr, 0});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes,
                                       cudaStream_t* stream) {
  if (pushed_configurations().empty()) return last_error() = cudaErrorMissingConfiguration;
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

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  cudaLaunchAttribute cooperative{cudaLaunchAttributeCooperative, {}};
  cooperative.val.cooperative = 1;
  return launch(kernel, {grid, block, shared_bytes, stream, &cooperative, 1}, arguments);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* kernel,
                                void** arguments) {
  if (configuration == nullptr) return last_error() = cudaErrorInvalidValue;
  return launch(kernel, *configuration, arguments);
}
}

}  // namespace warpsim::cudart
