#include "cublas/handles.h"

#include <map>
#include <memory>
#include <mutex>

#include "cublas/checks.h"
#include "cublas/runtime_calls.h"

namespace warpsim::blas {
namespace {

/// A handle of cuBLAS may be used as one of cuBLASLt, so they are of one kind.
struct LiveHandles {
  std::mutex mutex;
  std::map<cublasHandle_t, std::unique_ptr<cublasContext>> all;
};

/// Never destroyed, because programs make calls from their own destructors.
LiveHandles& live_handles() {
  static LiveHandles& handles = *new LiveHandles;
  return handles;
}

}  // namespace

cublasContext& settings_of(cublasHandle_t handle) {
  const std::scoped_lock lock(live_handles().mutex);
  require(live_handles().all.contains(handle), "the handle was never created, or is destroyed",
          CUBLAS_STATUS_NOT_INITIALIZED);
  return *handle;
}

cublasStatus_t create(const Call& call, cublasHandle_t* handle) {
  return checked(call, [&] {
    require_pointer("the handle", handle);
    // As the runtime, which starts the driver and gives the thread a context.
    cudart::warpsim_begin_call(cudart::Api::kRuntime13, false, false);
    require(warpsim_cudaFree(nullptr) == cudaSuccess, "", CUBLAS_STATUS_NOT_INITIALIZED);
    auto settings = std::make_unique<cublasContext>();
    *handle = settings.get();
    const std::scoped_lock lock(live_handles().mutex);
    live_handles().all[*handle] = std::move(settings);
  });
}

cublasStatus_t destroy(const Call& call, cublasHandle_t handle) {
  return checked(call, [&] {
    settings_of(handle);
    // cuBLAS says that it waits here. A fault is left for the program's next call to find.
    begin_runtime_call();
    warpsim_cudaDeviceSynchronize();
    const std::scoped_lock lock(live_handles().mutex);
    live_handles().all.erase(handle);
  });
}

cublasStatus_t set_stream(const Call& call, cublasHandle_t handle, cudaStream_t stream) {
  return checked(call, [&] { settings_of(handle).stream = stream; });
}

cublasStatus_t get_stream(const Call& call, cublasHandle_t handle, cudaStream_t* stream) {
  return checked(call, [&] { give(stream, settings_of(handle).stream); });
}

cublasStatus_t set_pointer_mode(const Call& call, cublasHandle_t handle, cublasPointerMode_t mode) {
  return checked(call, [&] {
    cublasContext& settings = settings_of(handle);
    require_up_to("pointer mode", mode, CUBLAS_POINTER_MODE_DEVICE);
    settings.pointer_mode = mode;
  });
}

cublasStatus_t get_pointer_mode(const Call& call, cublasHandle_t handle,
                                cublasPointerMode_t* mode) {
  return checked(call, [&] { give(mode, settings_of(handle).pointer_mode); });
}

cublasStatus_t set_math_mode(const Call& call, cublasHandle_t handle, cublasMath_t mode) {
  return checked(call, [&] {
    cublasContext& settings = settings_of(handle);
    // Any of its bits may be combined.
    require_up_to("math mode", mode, 2 * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION - 1);
    settings.math_mode = mode;
  });
}

cublasStatus_t get_math_mode(const Call& call, cublasHandle_t handle, cublasMath_t* mode) {
  return checked(call, [&] { give(mode, settings_of(handle).math_mode); });
}

cublasStatus_t set_atomics_mode(const Call& call, cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return checked(call, [&] {
    cublasContext& settings = settings_of(handle);
    require_up_to("atomics mode", mode, CUBLAS_ATOMICS_ALLOWED);
    settings.atomics_mode = mode;
  });
}

cublasStatus_t get_atomics_mode(const Call& call, cublasHandle_t handle,
                                cublasAtomicsMode_t* mode) {
  return checked(call, [&] { give(mode, settings_of(handle).atomics_mode); });
}

// The host has its own.
cublasStatus_t set_workspace(const Call& call, cublasHandle_t handle, void* /*workspace*/,
                             size_t /*bytes*/) {
  return checked(call, [&] { settings_of(handle); });
}

cublasStatus_t get_version(const Call& call, cublasHandle_t handle, int* result) {
  return checked(call, [&] {
    if (handle != nullptr) settings_of(handle);
    give(result, static_cast<int>(version(call)));
  });
}

cublasStatus_t create_lt(const Call& call, cublasLtHandle_t* handle) {
  return create(call, reinterpret_cast<cublasHandle_t*>(handle));
}

cublasStatus_t destroy_lt(const Call& call, cublasLtHandle_t handle) {
  return destroy(call, reinterpret_cast<cublasHandle_t>(handle));
}

}  // namespace warpsim::blas
