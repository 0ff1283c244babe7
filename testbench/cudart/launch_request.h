#pragma once

#include <optional>
#include <vector>

#include "cudart/runtime.h"

namespace warpsim::cudart {

/// What a launch's configuration and attributes ask for.
struct LaunchRequest {
  LaunchShape shape;
  /// Each may be recorded as late as the kernel's end, and is.
  std::vector<cudaEvent_t> events{};
  std::optional<int> priority{};
};

/// Throws ApiError for an attribute that makes no sense.
LaunchRequest request_of(Runtime& runtime, const cudaLaunchConfig_t& configuration);

/// A whole call. `extra` is as for action_of.
cudaError_t launch(const void* kernel, const cudaLaunchConfig_t& configuration, void** arguments,
                   void** extra = nullptr);

}  // namespace warpsim::cudart
