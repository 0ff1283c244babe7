#pragma once

#include <cuda_runtime_api.h>

namespace warpsim::cudart {

/// While one exists, the null stream is the calling thread's own, and not the legacy one.
class PerThreadDefault {
 public:
  PerThreadDefault() { in_force() = true; }
  ~PerThreadDefault() { in_force() = false; }
  PerThreadDefault(const PerThreadDefault&) = delete;
  PerThreadDefault& operator=(const PerThreadDefault&) = delete;

  static bool& in_force() {
    thread_local bool in_force = false;
    return in_force;
  }
};

}  // namespace warpsim::cudart

/// The build applies this to each call that entry_points.txt gives a suffix.
#define WARPSIM_PER_THREAD(twin, call)                  \
  extern "C" cudaError_t twin {                         \
    const warpsim::cudart::PerThreadDefault per_thread; \
    return call;                                        \
  }
