// Starting the driver, its errors, and what it says of the device.
#include <algorithm>
#include <map>

#include "cuda/driver_call.h"

namespace warpsim::cudart {
namespace {

/// Null if there is no such result.
const char* name_of(CUresult result) {
#define WARPSIM_RESULT_NAME(name, code) {name, #name},
  // Never destroyed, because programs report errors from their own destructors.
  static const auto& names =
      *new std::map<CUresult, const char*>{WARPSIM_DRIVER_RESULTS(WARPSIM_RESULT_NAME)};
#undef WARPSIM_RESULT_NAME
  return names.contains(result) ? names.at(result) : nullptr;
}

CUresult give_text(const char** place, const char* text) {
  give_if_wanted(place, text);
  return place != nullptr && text != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

/// Shows `take` the device's properties, if the program gave it somewhere to write.
template <class Take>
CUresult from_properties(const void* place, CUdevice device, Take take) {
  cudaDeviceProp properties{};
  const cudaError_t error =
      cudaGetDeviceProperties_v2(place != nullptr ? &properties : nullptr, device);
  if (error == cudaSuccess) take(properties);
  return as_result(error);
}

}  // namespace

extern "C" {

CUresult cuInit(unsigned flags) {
  return as_result(early_call([&](Runtime& runtime) {
    require(flags == 0);
    runtime.contexts.driver_started = true;
  }));
}

CUresult cuDriverGetVersion(int* version) {
  return as_result(early_call([&](Runtime& /*runtime*/) { give(version, 13000); }));
}

CUresult cuGetErrorName(CUresult result, const char** name) {
  return give_text(name, name_of(result));
}

CUresult cuGetErrorString(CUresult result, const char** text) {
  return give_text(text, name_of(result) != nullptr
                             ? cudaGetErrorString(static_cast<cudaError_t>(result))
                             : nullptr);
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return driver_call([&](Runtime& /*runtime*/) {
    require_device(ordinal);
    give(device, 0);
  });
}

CUresult cuDeviceGetName(char* name, int bytes, CUdevice device) {
  return from_properties(bytes > 0 ? name : nullptr, device, [&](const cudaDeviceProp& properties) {
    name[std::string_view(properties.name).copy(name, static_cast<size_t>(bytes) - 1)] = '\0';
  });
}

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) {
  return from_properties(uuid, device,
                         [&](const cudaDeviceProp& properties) { *uuid = properties.uuid; });
}

CUresult cuDeviceTotalMem_v2(size_t* bytes, CUdevice device) {
  return from_properties(
      bytes, device, [&](const cudaDeviceProp& properties) { *bytes = properties.totalGlobalMem; });
}

CUresult cuDeviceComputeCapability(int* major, int* minor, CUdevice device) {
  return from_properties(minor != nullptr ? major : nullptr, device,
                         [&](const cudaDeviceProp& properties) {
                           *major = properties.major;
                           *minor = properties.minor;
                         });
}

// The runtime has the same numbers, but not the two features that only the driver reaches.
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  if (attribute == CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED)
    attribute = CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH;
  if (attribute == CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED)
    attribute = CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING;
  return as_result(cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), device));
}
}

}  // namespace warpsim::cudart
