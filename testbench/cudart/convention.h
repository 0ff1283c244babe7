#pragma once

#include <cstdint>

namespace warpsim::cudart {

enum class Api : uint8_t { kRuntime12, kRuntime13, kDriver };

/// What the name by which a program made a call says about it.
struct Convention {
  Api api = Api::kRuntime13;
  /// The null stream is the calling thread's own, and not the legacy one.
  bool per_thread_stream = false;
  bool needs_context = false;
};

/// That of the calling thread's latest call.
const Convention& convention();

// What the shims call besides CUDA's functions.
extern "C" {
[[gnu::visibility("default")]] void warpsim_begin_call(Api api, bool per_thread_stream,
                                                       bool needs_context);
/// Says that a call is not supported. If the program may go on, it returns the error.
[[gnu::visibility("default")]] int warpsim_refuse_call(const char* name);
}

}  // namespace warpsim::cudart
