// CUDA's error codes, with the name and text that programs print for each.
#pragma once

#define WARPSIM_ERROR_CODES(X)                                                               \
  X(cudaSuccess, 0, "no error")                                                              \
  X(cudaErrorInvalidValue, 1, "invalid argument")                                            \
  X(cudaErrorMemoryAllocation, 2, "out of memory")                                           \
  X(cudaErrorInitializationError, 3, "initialization error")                                 \
  X(cudaErrorCudartUnloading, 4, "driver shutting down")                                     \
  X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")                      \
  X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")                                \
  X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                                     \
  X(cudaErrorInvalidHostPointer, 16, "invalid host pointer")                                 \
  X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")                             \
  X(cudaErrorInvalidTexture, 18, "invalid texture reference")                                \
  X(cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor")                     \
  X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")                \
  X(cudaErrorInvalidFilterSetting, 26, "linear filtering not supported for non-float type")  \
  X(cudaErrorInvalidNormSetting, 27, "read as normalized float not supported for data type") \
  X(cudaErrorInsufficientDriver, 35,                                                         \
    "CUDA driver version is insufficient for CUDA runtime version")                          \
  X(cudaErrorMissingConfiguration, 52, "__global__ function call is not configured")         \
  X(cudaErrorInvalidDeviceFunction, 98, "invalid device function")                           \
  X(cudaErrorNoDevice, 100, "no CUDA-capable device is detected")                            \
  X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                   \
  X(cudaErrorUnsupportedLimit, 215, "limit is not supported on this architecture")           \
  X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                          \
  X(cudaErrorNotReady, 600, "device not ready")                                              \
  X(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered")                \
  X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")           \
  X(cudaErrorLaunchTimeout, 702, "the launch timed out and was terminated")                  \
  X(cudaErrorAssert, 710, "device-side assert triggered")                                    \
  X(cudaErrorHostMemoryAlreadyRegistered, 712,                                               \
    "part or all of the requested memory range is already mapped")                           \
  X(cudaErrorHostMemoryNotRegistered, 713,                                                   \
    "pointer does not correspond to a registered memory region")                             \
  X(cudaErrorIllegalInstruction, 715, "an illegal instruction was encountered")              \
  X(cudaErrorMisalignedAddress, 716, "misaligned address")                                   \
  X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                               \
  X(cudaErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch")        \
  X(cudaErrorNotSupported, 801, "operation not supported")                                   \
  X(cudaErrorUnknown, 999, "unknown error")

#define WARPSIM_ERROR_ENUMERATOR(name, code, text) name = (code),
enum cudaError : int { WARPSIM_ERROR_CODES(WARPSIM_ERROR_ENUMERATOR) };
#undef WARPSIM_ERROR_ENUMERATOR
typedef enum cudaError cudaError_t;
