// CUDA's error codes, with the name and text that programs print for each.
#pragma once

#define WARPSIM_ERROR_CODES(X)                                                               \
  X(cudaSuccess, 0, "no error")                                                              \
  X(cudaErrorInvalidValue, 1, "invalid argument")                                            \
  X(cudaErrorMemoryAllocation, 2, "out of memory")                                           \
  X(cudaErrorInitializationError, 3, "initialization error")                                 \
  X(cudaErrorCudartUnloading, 4, "driver shutting down")                                     \
  X(cudaErrorProfilerDisabled, 5, "the profiler is disabled")                                \
  X(cudaErrorProfilerNotInitialized, 6, "the profiler is not initialized")                   \
  X(cudaErrorProfilerAlreadyStarted, 7, "the profiler is already started")                   \
  X(cudaErrorProfilerAlreadyStopped, 8, "the profiler is already stopped")                   \
  X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")                      \
  X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")                                \
  X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                                     \
  X(cudaErrorInvalidHostPointer, 16, "invalid host pointer")                                 \
  X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")                             \
  X(cudaErrorInvalidTexture, 18, "invalid texture reference")                                \
  X(cudaErrorInvalidTextureBinding, 19, "the texture's binding is not valid")                \
  X(cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor")                     \
  X(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")                \
  X(cudaErrorAddressOfConstant, 22, "a constant's address was taken")                        \
  X(cudaErrorTextureFetchFailed, 23, "a texture fetch failed")                               \
  X(cudaErrorTextureNotBound, 24, "the texture is not bound")                                \
  X(cudaErrorSynchronizationError, 25, "synchronization was used wrongly")                   \
  X(cudaErrorInvalidFilterSetting, 26, "linear filtering not supported for non-float type")  \
  X(cudaErrorInvalidNormSetting, 27, "read as normalized float not supported for data type") \
  X(cudaErrorMixedDeviceExecution, 28, "device and emulated code were mixed")                \
  X(cudaErrorNotYetImplemented, 31, "not implemented yet")                                   \
  X(cudaErrorMemoryValueTooLarge, 32, "a pointer does not fit in 32 bits")                   \
  X(cudaErrorStubLibrary, 34, "the loaded driver is only a stub")                            \
  X(cudaErrorInsufficientDriver, 35,                                                         \
    "CUDA driver version is insufficient for CUDA runtime version")                          \
  X(cudaErrorCallRequiresNewerDriver, 36, "the call needs a newer driver")                   \
  X(cudaErrorInvalidSurface, 37, "the surface is not valid")                                 \
  X(cudaErrorDuplicateVariableName, 43, "two variables have one name")                       \
  X(cudaErrorDuplicateTextureName, 44, "two textures have one name")                         \
  X(cudaErrorDuplicateSurfaceName, 45, "two surfaces have one name")                         \
  X(cudaErrorDevicesUnavailable, 46, "every device is busy or unavailable")                  \
  X(cudaErrorIncompatibleDriverContext, 49, "the current context does not suit the runtime") \
  X(cudaErrorMissingConfiguration, 52, "__global__ function call is not configured")         \
  X(cudaErrorPriorLaunchFailure, 53, "an earlier launch failed")                             \
  X(cudaErrorLaunchMaxDepthExceeded, 65, "launches are nested too deeply")                   \
  X(cudaErrorLaunchFileScopedTex, 66, "a child launch uses a file-scoped texture")           \
  X(cudaErrorLaunchFileScopedSurf, 67, "a child launch uses a file-scoped surface")          \
  X(cudaErrorSyncDepthExceeded, 68, "synchronization is nested too deeply")                  \
  X(cudaErrorLaunchPendingCountExceeded, 69, "too many child launches are pending")          \
  X(cudaErrorInvalidDeviceFunction, 98, "invalid device function")                           \
  X(cudaErrorNoDevice, 100, "no CUDA-capable device is detected")                            \
  X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                   \
  X(cudaErrorDeviceNotLicensed, 102, "the device has no valid license")                      \
  X(cudaErrorSoftwareValidityNotEstablished, 103, "the software failed its self-test")       \
  X(cudaErrorStartupFailure, 127, "the runtime failed to start")                             \
  X(cudaErrorInvalidKernelImage, 200, "the device code is not valid")                        \
  X(cudaErrorDeviceUninitialized, 201, "no valid context is current")                        \
  X(cudaErrorMapBufferObjectFailed, 205, "the buffer could not be mapped")                   \
  X(cudaErrorUnmapBufferObjectFailed, 206, "the buffer could not be unmapped")               \
  X(cudaErrorArrayIsMapped, 207, "the array is still mapped")                                \
  X(cudaErrorAlreadyMapped, 208, "the resource is already mapped")                           \
  X(cudaErrorNoKernelImageForDevice, 209, "the program has no code for this device")         \
  X(cudaErrorAlreadyAcquired, 210, "the resource is already acquired")                       \
  X(cudaErrorNotMapped, 211, "the resource is not mapped")                                   \
  X(cudaErrorNotMappedAsArray, 212, "the resource is not mapped as an array")                \
  X(cudaErrorNotMappedAsPointer, 213, "the resource is not mapped as a pointer")             \
  X(cudaErrorECCUncorrectable, 214, "an ECC error could not be corrected")                   \
  X(cudaErrorUnsupportedLimit, 215, "limit is not supported on this architecture")           \
  X(cudaErrorDeviceAlreadyInUse, 216, "another thread has the device to itself")             \
  X(cudaErrorPeerAccessUnsupported, 217, "these devices cannot be peers")                    \
  X(cudaErrorInvalidPtx, 218, "the PTX did not compile")                                     \
  X(cudaErrorInvalidGraphicsContext, 219, "the graphics context is not valid")               \
  X(cudaErrorNvlinkUncorrectable, 220, "an NVLink error could not be corrected")             \
  X(cudaErrorJitCompilerNotFound, 221, "the PTX compiler was not found")                     \
  X(cudaErrorUnsupportedPtxVersion, 222, "the PTX is too new for the driver")                \
  X(cudaErrorJitCompilationDisabled, 223, "compiling PTX is disabled")                       \
  X(cudaErrorUnsupportedExecAffinity, 224, "the execution affinity is not supported")        \
  X(cudaErrorUnsupportedDevSideSync, 225, "device code may not synchronize the device")      \
  X(cudaErrorContained, 226, "the device contained a fault")                                 \
  X(cudaErrorInvalidSource, 300, "the kernel's source is not valid")                         \
  X(cudaErrorFileNotFound, 301, "the file was not found")                                    \
  X(cudaErrorSharedObjectSymbolNotFound, 302, "a shared object's symbol was not found")      \
  X(cudaErrorSharedObjectInitFailed, 303, "a shared object failed to initialize")            \
  X(cudaErrorOperatingSystem, 304, "a system call failed")                                   \
  X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                          \
  X(cudaErrorIllegalState, 401, "the resource's state does not allow this")                  \
  X(cudaErrorLossyQuery, 402, "the answer would lose information")                           \
  X(cudaErrorSymbolNotFound, 500, "no symbol has that name")                                 \
  X(cudaErrorNotReady, 600, "device not ready")                                              \
  X(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered")                \
  X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")           \
  X(cudaErrorLaunchTimeout, 702, "the launch timed out and was terminated")                  \
  X(cudaErrorLaunchIncompatibleTexturing, 703, "the launch's texturing mode does not fit")   \
  X(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is enabled already")                \
  X(cudaErrorPeerAccessNotEnabled, 705, "peer access is not enabled")                        \
  X(cudaErrorSetOnActiveProcess, 708, "too late to set this, as the device is active")       \
  X(cudaErrorContextIsDestroyed, 709, "the context has been destroyed")                      \
  X(cudaErrorAssert, 710, "device-side assert triggered")                                    \
  X(cudaErrorTooManyPeers, 711, "too many peers")                                            \
  X(cudaErrorHostMemoryAlreadyRegistered, 712,                                               \
    "part or all of the requested memory range is already mapped")                           \
  X(cudaErrorHostMemoryNotRegistered, 713,                                                   \
    "pointer does not correspond to a registered memory region")                             \
  X(cudaErrorHardwareStackError, 714, "the call stack overflowed or is corrupt")             \
  X(cudaErrorIllegalInstruction, 715, "an illegal instruction was encountered")              \
  X(cudaErrorMisalignedAddress, 716, "misaligned address")                                   \
  X(cudaErrorInvalidAddressSpace, 717, "the address is in the wrong state space")            \
  X(cudaErrorInvalidPc, 718, "the program counter is not valid")                             \
  X(cudaErrorLaunchFailure, 719, "unspecified launch failure")                               \
  X(cudaErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch")        \
  X(cudaErrorTensorMemoryLeak, 721, "tensor memory was not freed")                           \
  X(cudaErrorNotPermitted, 800, "the operation is not permitted")                            \
  X(cudaErrorNotSupported, 801, "operation not supported")                                   \
  X(cudaErrorSystemNotReady, 802, "the system is not ready")                                 \
  X(cudaErrorSystemDriverMismatch, 803, "the driver's parts differ in version")              \
  X(cudaErrorCompatNotSupportedOnDevice, 804, "the device lacks forward compatibility")      \
  X(cudaErrorMpsConnectionFailed, 805, "the MPS server could not be reached")                \
  X(cudaErrorMpsRpcFailure, 806, "a call to the MPS server failed")                          \
  X(cudaErrorMpsServerNotReady, 807, "the MPS server is not ready")                          \
  X(cudaErrorMpsMaxClientsReached, 808, "the MPS server has too many clients")               \
  X(cudaErrorMpsMaxConnectionsReached, 809, "the MPS server has too many connections")       \
  X(cudaErrorMpsClientTerminated, 810, "the MPS server ended this client")                   \
  X(cudaErrorCdpNotSupported, 811, "dynamic parallelism is not available")                   \
  X(cudaErrorCdpVersionMismatch, 812, "versions of dynamic parallelism were mixed")          \
  X(cudaErrorStreamCaptureUnsupported, 900, "not allowed while a stream is captured")        \
  X(cudaErrorStreamCaptureInvalidated, 901, "an earlier error spoiled the capture")          \
  X(cudaErrorStreamCaptureMerge, 902, "two captures would be merged")                        \
  X(cudaErrorStreamCaptureUnmatched, 903, "the capture began in another stream")             \
  X(cudaErrorStreamCaptureUnjoined, 904, "the capture has a stream that did not rejoin")     \
  X(cudaErrorStreamCaptureIsolation, 905, "a dependency would leave the capture")            \
  X(cudaErrorStreamCaptureImplicit, 906, "the capture would depend on the legacy stream")    \
  X(cudaErrorCapturedEvent, 907, "the event belongs to a capture")                           \
  X(cudaErrorStreamCaptureWrongThread, 908, "the capture began in another thread")           \
  X(cudaErrorTimeout, 909, "the wait timed out")                                             \
  X(cudaErrorGraphExecUpdateFailure, 910, "the graph could not be updated")                  \
  X(cudaErrorExternalDevice, 911, "an external device failed")                               \
  X(cudaErrorInvalidClusterSize, 912, "the cluster's size is not valid")                     \
  X(cudaErrorFunctionNotLoaded, 913, "the function is not loaded")                           \
  X(cudaErrorInvalidResourceType, 914, "the resource's type is not valid")                   \
  X(cudaErrorInvalidResourceConfiguration, 915, "the resources do not suit the operation")   \
  X(cudaErrorUnknown, 999, "unknown error")                                                  \
  X(cudaErrorApiFailureBase, 10000, "the driver failed in an unknown way")

#define WARPSIM_ERROR_ENUMERATOR(name, code, text) name = (code),
enum cudaError : int { WARPSIM_ERROR_CODES(WARPSIM_ERROR_ENUMERATOR) };
#undef WARPSIM_ERROR_ENUMERATOR
typedef enum cudaError cudaError_t;
