#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <thread>

#include "cudart/managed_advice.h"
#include "cudart/registry.h"
#include "host/runner.h"

struct CUstream_st {
  unsigned flags = 0;
  unsigned long long id = 0;
  /// Those that the program has set. All are hints.
  std::map<cudaStreamAttrID, cudaStreamAttrValue> attributes;
};

struct CUevent_st {
  bool timed = true;
  std::optional<warpsim::Cycle> cycle;
};

struct cudaArray {
  cudaChannelFormatDesc format;
  /// In texels. A dimension that it lacks is 0.
  cudaExtent extent;
  unsigned flags;
  size_t texel_bytes;
  uint64_t address;

  [[nodiscard]] size_t row_bytes() const { return extent.width * texel_bytes; }
  [[nodiscard]] size_t rows() const { return std::max<size_t>(extent.height, 1); }
  [[nodiscard]] size_t planes() const { return std::max<size_t>(extent.depth, 1); }
};

// The state behind the runtime API. Every call does its work before it returns, so all streams are
// in the order of the calls, which any correct program allows.
namespace warpsim::cudart {

/// 12 or 13. Each of the two libraries has its own.
extern const int kMajorVersion;

/// Thrown by a call's body, and returned to the program.
struct ApiError {
  cudaError_t code;
};

inline void require(bool condition, cudaError_t code = cudaErrorInvalidValue) {
  if (!condition) throw ApiError{code};
}

inline void require_device(int device) { require(device == 0, cudaErrorInvalidDevice); }

/// Stores a call's result, if the program gave somewhere to put it.
template <class T>
void give(T* place, std::type_identity_t<T> value) {
  require(place != nullptr);
  *place = value;
}

inline uint64_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }
// NOLINTNEXTLINE(performance-no-int-to-ptr): the API passes device addresses as pointers.
inline void* pointer_to(uint64_t address) { return reinterpret_cast<void*>(address); }

/// Objects whose addresses the program holds as handles.
template <class T>
class Handles {
 public:
  T* add(const T& object) {
    auto owned = std::make_unique<T>(object);
    return objects_.emplace(owned.get(), std::move(owned)).first->second.get();
  }
  T& operator[](const T* handle) {
    require(objects_.contains(handle), cudaErrorInvalidResourceHandle);
    return *objects_[handle];
  }
  void remove(const T* handle) {
    require(objects_.erase(handle) != 0, cudaErrorInvalidResourceHandle);
  }

 private:
  std::map<const T*, std::unique_ptr<T>> objects_;
};

/// All that cudaDeviceReset forgets.
struct Context {
  /// Set by a kernel's fault, and returned by every later call that needs the device.
  cudaError_t sticky_error = cudaSuccess;
  Handles<CUstream_st> streams;
  CUstream_st legacy_stream;
  std::map<std::thread::id, CUstream_st> thread_streams;
  Handles<CUevent_st> events;
  Handles<cudaArray> arrays;
  std::map<cudaTextureObject_t, std::pair<cudaResourceDesc, cudaTextureDesc>> textures;
  uint64_t textures_made = 0;
  /// What cudaHostGetFlags gives, by the allocation's device address.
  std::map<uint64_t, unsigned> host_flags;
  ManagedAdvice advice;
  unsigned flags = 0;
  cudaFuncCache cache_preference = cudaFuncCachePreferNone;
  /// Those that are not the device's own, and change nothing in the model.
  std::map<cudaLimit, uint64_t> limits{{cudaLimitPrintfFifoSize, 1U << 20},
                                       {cudaLimitDevRuntimePendingLaunchCount, 2048},
                                       {cudaLimitMaxL2FetchGranularity, 64},
                                       {cudaLimitPersistingL2CacheSize, 0}};
  /// A kernel that can print has been launched, which fixes the size of its buffer.
  bool has_printf_buffer = false;
};

class Runtime {
 public:
  /// Made on first use, since registration happens before main.
  Runner& runner();
  Device& device() { return runner().device(); }
  const GpuConfig& config() { return device().config(); }
  Allocations& memory() { return device().memory(); }

  /// The null, legacy and per-thread handles all name a default stream.
  CUstream_st& stream_of(cudaStream_t handle);
  CUstream_st new_stream(unsigned flags) { return {flags, ++last_stream_id_, {}}; }
  /// Writes what kernels printed, as silicon does when the host waits for them.
  void synchronize();
  [[noreturn]] void end_program(int status);

  Registry registry;
  Context context;

 private:
  std::unique_ptr<Runner> runner_;
  unsigned long long last_stream_id_ = 0;
};

using CallBody = std::function<void(Runtime&)>;

/// Runs the body of an API call under the runtime's lock, and keeps its error as the thread's last.
/// Input that warpsim cannot run ends the program, which might otherwise ignore the error.
cudaError_t host_call(const CallBody& body);
/// The same for a call that needs a working device.
cudaError_t device_call(const CallBody& body);
/// The same for one that is ordered in a stream.
cudaError_t stream_call(cudaStream_t stream, const CallBody& body);

cudaError_t& last_error();

}  // namespace warpsim::cudart
