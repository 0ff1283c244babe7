#pragma once

#include <warpsim/driver_calls.h>

#include "cudart/runtime.h"

namespace warpsim::cudart {

/// As host_call, but a driver call's error does not become the runtime's last.
inline CUresult driver_call(const CallBody& body) {
  const cudaError_t last = last_error();
  const cudaError_t error = host_call(body);
  last_error() = last;
  return static_cast<CUresult>(error);
}

}  // namespace warpsim::cudart
