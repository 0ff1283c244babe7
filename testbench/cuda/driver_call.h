// Most of the driver's calls are the runtime's under another name, as entry_points.txt says. This
// folder has those that differ.
#pragma once

#include "cuda/undeclared_calls.h"
#include "cudart/runtime.h"

namespace warpsim::cudart {

/// For a call that began in the driver's library, errors already have the driver's numbers.
inline CUresult as_result(cudaError_t error) { return static_cast<CUresult>(error); }

inline CUresult driver_call(const CallBody& body) { return as_result(host_call(body)); }

inline CUresult invalid_value() { return as_result(fail_call(cudaErrorInvalidValue)); }

/// A driver's type as the runtime's one of the same layout, or the other way round.
template <class To, class From>
To* same_layout(From* pointer) {
  static_assert(sizeof(To) <= sizeof(From));
  return reinterpret_cast<To*>(pointer);
}

}  // namespace warpsim::cudart
