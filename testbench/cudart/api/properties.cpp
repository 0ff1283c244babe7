#include <algorithm>
#include <array>
#include <climits>
#include <cstddef>
#include <cstdio>
#include <string_view>

#include "cudart/runtime.h"
#include "cudart/texels.h"
#include "host/process_kind.h"

#undef cudaGetDeviceProperties

namespace warpsim::cudart {
namespace {

constexpr int kLastAttribute = 147;
/// Domain, bus, device and function, which the properties all leave at 0.
constexpr std::string_view kBusId = "0000:00:00.0";

/// cudaDeviceProp as CUDA 13 lays it out, naming only the fields that are not left at zero.
// NOLINTBEGIN(readability-identifier-naming, modernize-avoid-c-arrays): it mirrors the C struct.
struct Properties13 {
  char name[256];
  char identifiers[32];
  size_t totalGlobalMem, sharedMemPerBlock;
  int regsPerBlock, warpSize;
  size_t memPitch;
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  size_t totalConstMem;
  int major, minor;
  size_t textureAlignment, texturePitchAlignment;
  int multiProcessorCount, integrated, canMapHostMemory, maxTexture1D, mipmap_width,
      maxTexture2D[2];
  int mipmap_sizes[2], maxTexture2DLinear[3], maxTexture2DGather[2], maxTexture3D[3],
      maxTexture3DAlt[3], cubemap_side, maxTexture1DLayered[2], maxTexture2DLayered[3],
      cubemap_layers[2];
  int maxSurface1D, maxSurface2D[2], maxSurface3D[3], maxSurface1DLayered[2],
      maxSurface2DLayered[3], cubemap_surfaces[3];
  size_t surfaceAlignment;
  int concurrentKernels, ecc_to_bus[5];
  int asyncEngineCount, unifiedAddressing, memoryBusWidth, l2CacheSize, persisting_l2;
  int maxThreadsPerMultiProcessor, streamPrioritiesSupported, globalL1CacheSupported,
      localL1CacheSupported;
  size_t sharedMemPerMultiprocessor;
  int regsPerMultiprocessor, managedMemory, board_to_pageable[4], concurrentManagedAccess,
      preemption_to_host_pointers[2], cooperativeLaunch;
  size_t sharedMemPerBlockOptin;
  int page_tables[2], maxBlocksPerMultiProcessor, policy_window;
  size_t reservedSharedMemPerBlock;
  int hostRegisterSupported, sparse_arrays, hostRegisterReadOnlySupported, semaphores,
      memoryPoolsSupported, rdma_to_events[6], clusterLaunch, rest[64];
};
// NOLINTEND(readability-identifier-naming, modernize-avoid-c-arrays)

static_assert(sizeof(Properties13) == 1008 && offsetof(Properties13, l2CacheSize) == 596 &&
              offsetof(Properties13, managedMemory) == 636);
static_assert(sizeof(cudaDeviceProp) == 1032 && offsetof(cudaDeviceProp, l2CacheSize) == 616 &&
              offsetof(cudaDeviceProp, managedMemory) == 652);

int as_int(uint64_t value) { return static_cast<int>(std::min<uint64_t>(value, INT_MAX)); }

/// Today's compilers refuse the old chips' capabilities.
std::pair<int, int> reported_capability(const ChipConfig& chip) {
  constexpr std::pair kOldestCompiled{7, 5};
  const std::pair own{as_int(chip.compute_major), as_int(chip.compute_minor)};
  return process_compiles_kernels() ? std::max(own, kOldestCompiled) : own;
}

/// Those of cubemaps and mipmaps, which are refused, stay 0.
template <class Properties>
void set_texture_limits(Properties& p) {
  const auto set = [](int* field, std::initializer_list<int> sizes) {
    std::ranges::copy(sizes, field);
  };
  p.textureAlignment = p.surfaceAlignment = kTextureAlignmentBytes;
  p.texturePitchAlignment = kTexturePitchAlignmentBytes;
  p.maxTexture1D = kMaxTextureWidth;
  p.maxSurface1D = kMaxSurface1DWidth;
  set(p.maxTexture2DLinear, {kMaxTextureWidth, kMaxPitchedTextureHeight, kMaxTexturePitchBytes});
  set(p.maxTexture2DGather, {kMaxGatherSide, kMaxGatherSide});
  set(p.maxTexture3DAlt, {kMaxDeepVolumeSide, kMaxDeepVolumeSide, kMaxDeepVolumeDepth});
  for (int* field : {p.maxTexture2D, p.maxSurface2D})
    set(field, {kMaxTextureWidth, kMaxTextureHeight});
  for (int* field : {p.maxTexture3D, p.maxSurface3D})
    set(field, {kMaxVolumeSide, kMaxVolumeSide, kMaxVolumeSide});
  for (int* field : {p.maxTexture1DLayered, p.maxSurface1DLayered})
    set(field, {kMaxLayerSide, kMaxLayers});
  for (int* field : {p.maxTexture2DLayered, p.maxSurface2DLayered})
    set(field, {kMaxLayerSide, kMaxLayerSide, kMaxLayers});
}

template <class Properties>
Properties common_properties(const GpuConfig& config) {
  const LaunchConfig& launch = config.launch;
  // A relaxed chip lets a block have what a current one does.
  const uint32_t relaxed = launch.oversize_blocks ? 1 : 0;
  Properties p{};
  config.gpu.name.copy(p.name, sizeof p.name - 1);
  p.totalGlobalMem = config.gpu.memory_bytes();
  p.sharedMemPerMultiprocessor = std::max(config.shared.bytes, relaxed * (48U << 10));
  p.sharedMemPerBlock =
      std::min<size_t>(default_shared_bytes(config), p.sharedMemPerMultiprocessor);
  p.reservedSharedMemPerBlock = system_shared_bytes(config.shared);
  p.sharedMemPerBlockOptin = shared_bytes_limit(config);
  p.regsPerMultiprocessor = p.regsPerBlock = as_int(config.registers.count);
  p.warpSize = kWarpSize;
  p.memPitch = INT_MAX;
  p.maxThreadsPerBlock = as_int(launch.max_threads_per_block);
  p.maxThreadsDim[0] = p.maxThreadsDim[1] = as_int(launch.max_block_xy);
  p.maxThreadsDim[2] = as_int(launch.max_block_z);
  p.maxGridSize[0] = as_int(launch.max_grid_x);
  p.maxGridSize[1] = as_int(launch.max_grid_y);
  p.maxGridSize[2] = as_int(launch.max_grid_z);
  p.totalConstMem = 65536;
  std::tie(p.major, p.minor) = reported_capability(config.gpu);
  set_texture_limits(p);
  p.multiProcessorCount = as_int(config.gpu.sms);
  p.memoryBusWidth = as_int(uint64_t{config.dram.channels} * config.dram.bus_bytes * 8);
  p.l2CacheSize = as_int(config.l2.bytes);
  p.globalL1CacheSupported = p.localL1CacheSupported = config.l1.present() ? 1 : 0;
  p.maxThreadsPerMultiProcessor =
      as_int(std::max(config.sm.max_warps * kWarpSize, relaxed * launch.max_threads_per_block));
  p.maxBlocksPerMultiProcessor = as_int(config.sm.max_blocks);
  p.canMapHostMemory = p.unifiedAddressing = p.managedMemory = p.hostRegisterSupported = 1;
  p.asyncEngineCount = as_int(config.host.copy_engines);
  p.concurrentKernels = launch.concurrent_grids > 1 ? 1 : 0;
  p.streamPrioritiesSupported = launch.priorities > 1 ? 1 : 0;
  p.concurrentManagedAccess = p.memoryPoolsSupported = 1;
  p.cooperativeLaunch = p.hostRegisterReadOnlySupported = 1;
  p.clusterLaunch = config.gpu.compute_major >= 9 ? 1 : 0;
  return p;
}

cudaDeviceProp properties_of(const GpuConfig& config) {
  auto p = common_properties<cudaDeviceProp>(config);
  p.clockRate = as_int(uint64_t{config.gpu.clock_mhz} * 1000);
  // Programs double it, for both clock edges.
  p.memoryClockRate = as_int(uint64_t{config.dram.data_rate_mts} * 500);
  p.maxTexture1DLinear = kMaxLinearTextureWidth;
  p.deviceOverlap = config.host.copy_engines != 0 ? 1 : 0;
  p.singleToDoublePrecisionPerfRatio =
      as_int(divide_up(config.sm.lanes, config.sm.fp64_lanes * config.sm.partitions()));
  return p;
}

/// Every other attribute is a feature that the device lacks, and reads 0.
int attribute_of(const cudaDeviceProp& p, cudaDeviceAttr attribute) {
  const auto values = std::to_array<std::pair<cudaDeviceAttr, int>>({
      {cudaDevAttrMaxThreadsPerBlock, p.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, p.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, p.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, p.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, p.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, p.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, p.maxGridSize[2]},
      {cudaDevAttrMaxSharedMemoryPerBlock, as_int(p.sharedMemPerBlock)},
      {cudaDevAttrTotalConstantMemory, as_int(p.totalConstMem)},
      {cudaDevAttrWarpSize, p.warpSize},
      {cudaDevAttrMaxPitch, as_int(p.memPitch)},
      {cudaDevAttrMaxRegistersPerBlock, p.regsPerBlock},
      {cudaDevAttrClockRate, p.clockRate},
      {cudaDevAttrTextureAlignment, as_int(p.textureAlignment)},
      {cudaDevAttrGpuOverlap, p.deviceOverlap},
      {cudaDevAttrMultiProcessorCount, p.multiProcessorCount},
      {cudaDevAttrCanMapHostMemory, p.canMapHostMemory},
      {cudaDevAttrMaxTexture1DWidth, p.maxTexture1D},
      {cudaDevAttrMaxTexture2DWidth, p.maxTexture2D[0]},
      {cudaDevAttrMaxTexture2DHeight, p.maxTexture2D[1]},
      {cudaDevAttrMemoryClockRate, p.memoryClockRate},
      {cudaDevAttrGlobalMemoryBusWidth, p.memoryBusWidth},
      {cudaDevAttrL2CacheSize, p.l2CacheSize},
      {cudaDevAttrMaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor},
      {cudaDevAttrAsyncEngineCount, p.asyncEngineCount},
      {cudaDevAttrConcurrentKernels, p.concurrentKernels},
      {cudaDevAttrStreamPrioritiesSupported, p.streamPrioritiesSupported},
      {cudaDevAttrConcurrentManagedAccess, p.concurrentManagedAccess},
      {cudaDevAttrMemoryPoolsSupported, p.memoryPoolsSupported},
      {cudaDevAttrUnifiedAddressing, p.unifiedAddressing},
      {cudaDevAttrTexturePitchAlignment, as_int(p.texturePitchAlignment)},
      {cudaDevAttrMaxTexture1DLinearWidth, p.maxTexture1DLinear},
      {cudaDevAttrMaxTexture2DLinearWidth, p.maxTexture2DLinear[0]},
      {cudaDevAttrMaxTexture2DLinearHeight, p.maxTexture2DLinear[1]},
      {cudaDevAttrMaxTexture2DLinearPitch, p.maxTexture2DLinear[2]},
      {cudaDevAttrSurfaceAlignment, as_int(p.surfaceAlignment)},
      {cudaDevAttrMaxSurface1DWidth, p.maxSurface1D},
      {cudaDevAttrMaxTexture2DGatherWidth, p.maxTexture2DGather[0]},
      {cudaDevAttrMaxTexture2DGatherHeight, p.maxTexture2DGather[1]},
      {cudaDevAttrMaxTexture3DWidth, p.maxTexture3D[0]},
      {cudaDevAttrMaxTexture3DHeight, p.maxTexture3D[1]},
      {cudaDevAttrMaxTexture3DDepth, p.maxTexture3D[2]},
      {cudaDevAttrMaxTexture3DWidthAlt, p.maxTexture3DAlt[0]},
      {cudaDevAttrMaxTexture3DHeightAlt, p.maxTexture3DAlt[1]},
      {cudaDevAttrMaxTexture3DDepthAlt, p.maxTexture3DAlt[2]},
      {cudaDevAttrMaxTexture1DLayeredWidth, p.maxTexture1DLayered[0]},
      {cudaDevAttrMaxTexture1DLayeredLayers, p.maxTexture1DLayered[1]},
      {cudaDevAttrMaxTexture2DLayeredWidth, p.maxTexture2DLayered[0]},
      {cudaDevAttrMaxTexture2DLayeredHeight, p.maxTexture2DLayered[1]},
      {cudaDevAttrMaxTexture2DLayeredLayers, p.maxTexture2DLayered[2]},
      {cudaDevAttrMaxSurface2DWidth, p.maxSurface2D[0]},
      {cudaDevAttrMaxSurface2DHeight, p.maxSurface2D[1]},
      {cudaDevAttrMaxSurface3DWidth, p.maxSurface3D[0]},
      {cudaDevAttrMaxSurface3DHeight, p.maxSurface3D[1]},
      {cudaDevAttrMaxSurface3DDepth, p.maxSurface3D[2]},
      {cudaDevAttrMaxSurface1DLayeredWidth, p.maxSurface1DLayered[0]},
      {cudaDevAttrMaxSurface1DLayeredLayers, p.maxSurface1DLayered[1]},
      {cudaDevAttrMaxSurface2DLayeredWidth, p.maxSurface2DLayered[0]},
      {cudaDevAttrMaxSurface2DLayeredHeight, p.maxSurface2DLayered[1]},
      {cudaDevAttrMaxSurface2DLayeredLayers, p.maxSurface2DLayered[2]},
      {cudaDevAttrHostRegisterReadOnlySupported, p.hostRegisterReadOnlySupported},
      {cudaDevAttrMemSyncDomainCount, 1},
      {cudaDevAttrComputeCapabilityMajor, p.major},
      {cudaDevAttrComputeCapabilityMinor, p.minor},
      {cudaDevAttrGlobalL1CacheSupported, p.globalL1CacheSupported},
      {cudaDevAttrLocalL1CacheSupported, p.localL1CacheSupported},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio, p.singleToDoublePrecisionPerfRatio},
      {cudaDevAttrReservedSharedMemoryPerBlock, as_int(p.reservedSharedMemPerBlock)},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, as_int(p.sharedMemPerMultiprocessor)},
      {cudaDevAttrMaxRegistersPerMultiprocessor, p.regsPerMultiprocessor},
      {cudaDevAttrCooperativeLaunch, p.cooperativeLaunch},
      {cudaDevAttrClusterLaunch, p.clusterLaunch},
      {cudaDevAttrManagedMemory, p.managedMemory},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, as_int(p.sharedMemPerBlockOptin)},
      {cudaDevAttrHostRegisterSupported, p.hostRegisterSupported},
      {cudaDevAttrMaxBlocksPerMultiprocessor, p.maxBlocksPerMultiProcessor},
  });
  const auto* found = std::find_if(values.begin(), values.end(),
                                   [&](const auto& entry) { return entry.first == attribute; });
  return found != values.end() ? found->second : 0;
}

const GpuConfig& config_of(Runtime& runtime, int device) {
  require_device(device);
  return runtime.config();
}

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceProperties_v2(cudaDeviceProp* properties, int device) {
  return host_call(
      [&](Runtime& runtime) { give(properties, properties_of(config_of(runtime, device))); });
}

cudaError_t cudaGetDeviceProperties(void* properties, int device) {
  return host_call([&](Runtime& runtime) {
    give(static_cast<Properties13*>(properties),
         common_properties<Properties13>(config_of(runtime, device)));
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return host_call([&](Runtime& runtime) {
    const GpuConfig& config = config_of(runtime, device);
    require(attribute > 0 && attribute <= kLastAttribute);
    give(value, attribute_of(properties_of(config), attribute));
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int bytes, int device) {
  return host_call([&](Runtime& /*runtime*/) {
    require_device(device);
    require(text != nullptr && bytes > static_cast<int>(kBusId.size()));
    text[kBusId.copy(text, kBusId.size())] = '\0';
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return host_call([&](Runtime& /*runtime*/) {
    require(text != nullptr);
    // The domain or the function may be left out.
    std::array<unsigned, 3> numbers{};
    const int count = std::sscanf(text, "%x:%x%*[:.]%x", numbers.data(), &numbers[1], &numbers[2]);
    require(count == 3);
    require(numbers == std::array<unsigned, 3>{}, cudaErrorInvalidDevice);
    give(device, 0);
  });
}
}

}  // namespace warpsim::cudart
