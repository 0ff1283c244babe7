#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <thread>

#include "cudart/captures.h"
#include "cudart/contexts.h"
#include "cudart/convention.h"
#include "cudart/graph_exec.h"
#include "cudart/managed_advice.h"
#include "cudart/mapped_memory.h"
#include "cudart/pools.h"
#include "cudart/registry.h"
#include "host/pacemaker.h"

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

// The state behind the runtime API.
namespace warpsim::cudart {

/// What all contexts share. It is forgotten with the last of them.
struct Context {
  Handles<CUstream_st> streams;
  CUstream_st legacy_stream;
  std::map<std::thread::id, CUstream_st> thread_streams;
  /// By stream, the last command of those that the legacy stream has yet to wait for.
  std::map<unsigned long long, CommandPtr> blocking_commands;
  Handles<CUevent_st> events;
  Captures captures;
  /// Those that are no node's child.
  Handles<CUgraph_st, cudaErrorInvalidValue> graphs;
  Handles<CUgraphExec_st, cudaErrorInvalidValue> graph_execs;
  /// Those to which the program holds references, and all.
  Handles<CUuserObject_st, cudaErrorInvalidValue> user_objects;
  std::map<cudaUserObject_t, std::weak_ptr<CUuserObject_st>> known_user_objects;
  Pools pools;
  Handles<cudaArray> arrays;
  std::map<cudaTextureObject_t, std::pair<cudaResourceDesc, cudaTextureDesc>> textures;
  std::map<cudaSurfaceObject_t, cudaResourceDesc> surfaces;
  /// Surfaces take their handles from this count too.
  uint64_t textures_made = 0;
  /// What cudaHostGetFlags gives, by the allocation's device address.
  std::map<uint64_t, unsigned> host_flags;
  ManagedAdvice advice;
  /// The context of each allocation that goes with one, by its address.
  std::map<uint64_t, CUctx_st*> owners;
  MappedMemory mapped;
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
  /// These two are made on first use, since registration happens before main.
  Runner& runner();
  Pacemaker& pacemaker();
  Device& device() { return runner().device(); }
  const GpuConfig& config() { return device().config(); }
  Allocations& memory() { return device().memory(); }
  bool is_checked() { return device().queue().checker != nullptr; }

  /// The null, legacy and per-thread handles all name a default stream.
  CUstream_st& stream_of(cudaStream_t handle);
  CUstream_st new_stream(unsigned flags) { return {flags, ++last_stream_id_}; }
  /// CUDA moves any other into the chip's range.
  int usable_priority(int priority);

  // Other threads may make calls during these three. They write what kernels printed, as silicon
  // does, and throw ApiError if a kernel has faulted.
  void wait(const CommandPtr& command);
  void wait_for_device();
  bool query(const CommandPtr& command);
  /// Waits until no command is pending, whichever thread made it, and ignores a fault.
  void drain();
  /// Runs what is pending, for a program that is ending.
  void finish_launched();
  /// Frees all that the context has. The last one takes the device's state, and any fault, along.
  void clear(CUctx_st& dying);
  /// Throws what a kernel's fault makes of every later call that needs the device.
  void require_no_fault();
  [[nodiscard]] cudaError_t fault() const;

  void log_leaks();
  void end_call();
  void note_fork();
  [[noreturn]] void end_program(int status);

  FairMutex mutex;
  Contexts contexts;
  Registry registry;
  GraphBook graph_book;
  Context context;

 private:
  void tidy_up();

  std::unique_ptr<Runner> runner_;
  std::unique_ptr<Pacemaker> pacemaker_;
  unsigned long long last_stream_id_ = 0;
};

using CallBody = std::function<void(Runtime&)>;

/// Runs the body of an API call under the runtime's lock, and keeps its error as the thread's last.
/// Input that warpsim cannot run ends the program, which might otherwise ignore the error.
cudaError_t host_call(const CallBody& body);
/// The same for one that neither starts the driver nor needs it started.
cudaError_t early_call(const CallBody& body);
/// The same for a call that needs a working device.
cudaError_t device_call(const CallBody& body);
/// The same for one that a capture forbids unless its mode is relaxed.
cudaError_t unsafe_call(const CallBody& body);
/// The same as device_call for one that names a stream.
cudaError_t stream_call(cudaStream_t stream, const CallBody& body);

/// Ends a call that needs no lock with an error.
cudaError_t fail_call(cudaError_t error);
cudaError_t& last_error();

}  // namespace warpsim::cudart
