#pragma once

#include <driver_types.h>

#include <cstdint>
#include <functional>

// How a library that computes on the host, as our cuBLAS does, reaches the device.
namespace warpsim::cudart {

/// Bytes at a pointer that the program gave as the device's.
struct DeviceSpan {
  /// The argument's, for a diagnostic.
  const char* name = "";
  uint64_t address = 0;
  uint64_t bytes = 0;
  uint32_t alignment = 1;
  bool is_written = false;
};

/// Gives the host's memory behind a span, or null for an empty one. Unless one allocation holds it
/// all, it ends the work by an exception, and the device has faulted.
using LocateSpan = std::function<uint8_t*(const DeviceSpan&)>;

/// Work that the host does in the device's stead, in no simulated time.
struct LibraryAction {
  const char* call;
  std::function<void(const LocateSpan&)> compute;
};

#pragma GCC visibility push(default)
extern "C" {
/// Adds the action to the stream, or to its capture. It leaves cudaGetLastError as it was.
cudaError_t warpsim_enqueue_library_call(const LibraryAction& action, cudaStream_t stream,
                                         bool waits);
void warpsim_report_library_error(const char* call, const char* reason);
/// Says that a call is not supported, and ends the program.
[[noreturn]] void warpsim_refuse_library_call(const char* library, const char* call);
}
#pragma GCC visibility pop

}  // namespace warpsim::cudart
