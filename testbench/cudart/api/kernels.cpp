#include <algorithm>
#include <climits>

#include "cudart/hints.h"
#include "cudart/kernel.h"
#include "cudart/launch_request.h"

// What a program asks and says about its kernels.
namespace warpsim::cudart {
namespace {

/// What is left of `bytes` of shared memory beside the kernel's static part.
uint64_t dynamic_part(uint64_t bytes, const Program& program) {
  return bytes - std::min<uint64_t>(bytes, program.static_shared_bytes);
}

int largest_block(const GpuConfig& config, const Program& program, LaunchShape shape) {
  uint32_t& threads = shape.block.x;
  threads = config.launch.max_threads_per_block;
  if (program.max_threads_per_block != 0)
    threads = std::min(threads, program.max_threads_per_block);
  while (threads != 0 && occupancy_of(config, program, shape).blocks_per_sm == 0)
    threads = (threads - 1) / kWarpSize * kWarpSize;
  return static_cast<int>(threads);
}

cudaFuncAttributes kernel_attributes(Runtime& runtime, const void* kernel) {
  const Registry::Found found = find_kernel(runtime, kernel);
  const Program& program = program_of(runtime, kernel);
  const LaunchShape shape = with_attributes({}, runtime, kernel);
  const KernelSettings& settings = runtime.registry.settings(kernel);
  const uint64_t shared =
      std::min<uint64_t>(shape.shared_allowance, shared_bytes_limit(runtime.config()));
  cudaFuncAttributes a{};
  a.sharedSizeBytes = program.static_shared_bytes;
  a.constSizeBytes = found.image->variables.constant_bytes;
  a.localSizeBytes = program.local_bytes;
  a.maxThreadsPerBlock = largest_block(runtime.config(), program, shape);
  a.numRegs = static_cast<int>(registers_of(program, shape));
  a.ptxVersion = a.binaryVersion = static_cast<int>(found.symbol->module->architecture);
  a.maxDynamicSharedSizeBytes = static_cast<int>(dynamic_part(shared, program));
  a.preferredShmemCarveout = settings.carveout_percent;
  const auto [x, y, z] = program.required_cluster.value_or(settings.cluster);
  a.clusterDimMustBeSet = program.needs_cluster ? 1 : 0;
  a.requiredClusterWidth = static_cast<int>(x);
  a.requiredClusterHeight = static_cast<int>(y);
  a.requiredClusterDepth = static_cast<int>(z);
  a.clusterSchedulingPolicyPreference = settings.cluster_policy;
  a.nonPortableClusterSizeAllowed = settings.large_clusters ? 1 : 0;
  return a;
}

void set_kernel_attribute(Runtime& runtime, const void* kernel, cudaFuncAttribute attribute,
                          int value) {
  find_kernel(runtime, kernel);
  KernelSettings& settings = runtime.registry.settings(kernel);
  switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize:
      require(value >= 0 &&
              static_cast<uint64_t>(value) <=
                  dynamic_part(shared_bytes_limit(runtime.config()), program_of(runtime, kernel)));
      settings.dynamic_shared_bytes = value;
      break;
    case cudaFuncAttributePreferredSharedMemoryCarveout:
      require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
      settings.carveout_percent = value;
      break;
    case cudaFuncAttributeRequiredClusterWidth:
    case cudaFuncAttributeRequiredClusterHeight:
    case cudaFuncAttributeRequiredClusterDepth:
      require(value >= 0);
      require(!program_of(runtime, kernel).required_cluster);
      settings.cluster.at(static_cast<size_t>(attribute - cudaFuncAttributeRequiredClusterWidth)) =
          static_cast<uint32_t>(value);
      break;
    case cudaFuncAttributeNonPortableClusterSizeAllowed:
      settings.large_clusters = value != 0;
      break;
    case cudaFuncAttributeClusterSchedulingPolicyPreference:
      check_cluster_policy(value);
      settings.cluster_policy = value;
      break;
    default:
      throw ApiError{cudaErrorInvalidValue};
  }
}

/// Of blocks of one size, as the occupancy calls see them.
struct Residency {
  uint32_t blocks_per_sm;
  uint64_t most_dynamic_bytes;
};

Residency residency_of(Runtime& runtime, const void* kernel, int threads, size_t shared_bytes) {
  const GpuConfig& config = runtime.config();
  const Program& program = program_of(runtime, kernel);
  require(threads > 0);
  const LaunchShape shape =
      with_attributes({{}, {static_cast<uint32_t>(threads), 1, 1}, shared_bytes}, runtime, kernel);
  // On silicon, asking for less than the default limits launches but not these answers.
  const uint64_t allowed = std::clamp<uint64_t>(
      shape.shared_allowance, default_shared_bytes(config), shared_bytes_limit(config));
  return {occupancy_of(config, program, shape).blocks_per_sm, dynamic_part(allowed, program)};
}

/// A block's share of an SM's shared memory. Like silicon, it overlooks what the system takes.
uint64_t shared_bytes_each(const SharedMemoryConfig& shared, const Program& program,
                           uint32_t blocks) {
  const uint32_t share =
      shared.bytes / blocks / shared.allocation_unit_bytes * shared.allocation_unit_bytes;
  const uint32_t parameters =
      shared.holds_parameters ? shared.reserved_bytes + program.parameter_bytes : 0;
  return share - std::min(share, parameters);
}

/// A launch as the calls on clusters' occupancy see it.
struct ClusterQuery {
  const Program& program;
  LaunchShape shape;
  bool block_fits;

  [[nodiscard]] bool has_size() const { return shape.cluster || program.required_cluster; }
};

ClusterQuery query_of(Runtime& runtime, const void* kernel, const LaunchShape& shape) {
  const Program& program = program_of(runtime, kernel);
  const Residency fit = residency_of(
      runtime, kernel, static_cast<int>(std::min<uint64_t>(shape.block.volume(), INT_MAX)),
      shape.dynamic_shared_bytes);
  return {program, with_attributes(shape, runtime, kernel),
          fit.blocks_per_sm != 0 && shape.dynamic_shared_bytes <= fit.most_dynamic_bytes};
}

uint32_t active_clusters(const GpuConfig& config, ClusterQuery query) {
  if (!query.has_size() || !query.block_fits) return 0;
  // The answer is for any grid.
  query.shape.grid = cluster_of(query.program, query.shape);
  require(!broken_cluster(config, query.program, query.shape), cudaErrorInvalidClusterSize);
  return resident_clusters(config, query.program, query.shape);
}

uint32_t potential_cluster_size(const GpuConfig& config, const ClusterQuery& query) {
  return query.block_fits ? largest_cluster(config, query.program, query.shape) : 0;
}

}  // namespace

extern "C" {

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return device_call(
      [&](Runtime& runtime) { give(attributes, kernel_attributes(runtime, kernel)); });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return cudaKernelSetAttributeForDevice(static_cast<cudaKernel_t>(const_cast<void*>(kernel)),
                                         attribute, value, 0);
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute,
                                            int value, int device) {
  return device_call([&](Runtime& runtime) {
    require_device(device);
    set_kernel_attribute(runtime, kernel, attribute, value);
  });
}

cudaError_t cudaGetKernel(cudaKernel_t* handle, const void* kernel) {
  return device_call([&](Runtime& runtime) {
    const ptx::Symbol* symbol = runtime.registry.find(kernel, runtime.device()).symbol;
    require(symbol != nullptr && symbol->function != nullptr, cudaErrorInvalidDeviceFunction);
    give(handle, static_cast<cudaKernel_t>(const_cast<void*>(kernel)));
  });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* handle, const void* kernel) {
  return cudaGetKernel(reinterpret_cast<cudaKernel_t*>(handle), kernel);
}

cudaError_t cudaFuncGetName(const char** name, const void* kernel) {
  return device_call([&](Runtime& runtime) {
    find_kernel(runtime, kernel);
    give(name, runtime.registry.name(kernel).c_str());
  });
}

cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset, size_t* bytes) {
  return device_call([&](Runtime& runtime) {
    const std::vector<KernelParameter>& parameters = program_of(runtime, kernel).parameters;
    require(index < parameters.size());
    give(offset, parameters[index].offset);
    if (bytes != nullptr) *bytes = parameters[index].bytes;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
  return device_call([&](Runtime& runtime) {
    find_kernel(runtime, kernel);
    check_cache_preference(runtime, preference);
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig bank_size) {
  const cudaError_t error = device_call([&](Runtime& runtime) { find_kernel(runtime, kernel); });
  return error != cudaSuccess ? error : cudaDeviceSetSharedMemConfig(bank_size);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags) {
  return device_call([&](Runtime& runtime) {
    require(flags <= cudaOccupancyDisableCachingOverride);
    const Residency fit = residency_of(runtime, kernel, threads, shared_bytes);
    give(blocks, shared_bytes <= fit.most_dynamic_bytes ? static_cast<int>(fit.blocks_per_sm) : 0);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads,
                                                                shared_bytes, 0);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* kernel, int blocks,
                                                      int threads) {
  return device_call([&](Runtime& runtime) {
    const Residency fit = residency_of(runtime, kernel, threads, 0);
    require(blocks > 0 && static_cast<uint32_t>(blocks) <= fit.blocks_per_sm);
    const Program& program = program_of(runtime, kernel);
    const uint64_t share =
        shared_bytes_each(runtime.config().shared, program, static_cast<uint32_t>(blocks));
    give(bytes, std::min(dynamic_part(share, program), fit.most_dynamic_bytes));
  });
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* kernel,
                                           const cudaLaunchConfig_t* configuration) {
  return device_call([&](Runtime& runtime) {
    require(configuration != nullptr);
    const ClusterQuery query = query_of(runtime, kernel, request_of(runtime, *configuration).shape);
    give(clusters, static_cast<int>(active_clusters(runtime.config(), query)));
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* blocks, const void* kernel,
                                                 const cudaLaunchConfig_t* configuration) {
  return device_call([&](Runtime& runtime) {
    require(configuration != nullptr);
    LaunchShape shape = request_of(runtime, *configuration).shape;
    shape.cluster.reset();
    give(blocks, static_cast<int>(
                     potential_cluster_size(runtime.config(), query_of(runtime, kernel, shape))));
  });
}
}

}  // namespace warpsim::cudart
