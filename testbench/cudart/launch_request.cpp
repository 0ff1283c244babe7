#include "cudart/launch_request.h"

#include <span>

#include "cudart/hints.h"
#include "cudart/kernel.h"
#include "cudart/submission.h"

namespace warpsim::cudart {
namespace {

void apply_attribute(Runtime& runtime, const cudaLaunchAttribute& attribute,
                     LaunchRequest& request) {
  const cudaLaunchAttributeValue& value = attribute.val;
  switch (attribute.id) {
    case cudaLaunchAttributeCooperative:
      request.shape.cooperative = value.cooperative != 0;
      break;
    case cudaLaunchAttributeClusterDimension:
      request.shape.cluster =
          named_cluster({value.clusterDim.x, value.clusterDim.y, value.clusterDim.z});
      break;
    case cudaLaunchAttributeClusterSchedulingPolicyPreference:
      check_cluster_policy(value.clusterSchedulingPolicyPreference);
      break;
    case cudaLaunchAttributeProgrammaticEvent:
    case cudaLaunchAttributeLaunchCompletionEvent:
      // Both begin with the event.
      request.events.push_back(&runtime.context.events[value.launchCompletionEvent.event]);
      require(!request.events.back()->timed, cudaErrorNotSupported);
      break;
    case cudaLaunchAttributePriority:
      request.priority = runtime.usable_priority(value.priority);
      break;
    case cudaLaunchAttributeAccessPolicyWindow:
      check_access_window(runtime, value.accessPolicyWindow);
      break;
    case cudaLaunchAttributePreferredSharedMemoryCarveout:
      require(value.sharedMemCarveout <= cudaSharedmemCarveoutMaxShared);
      break;
    default:
      // The others are hints, or allow an overlap that need not happen.
      require(attribute.id >= 0 && attribute.id <= cudaLaunchAttributeNvlinkUtilCentricScheduling &&
              attribute.id != cudaLaunchAttributeSynchronizationPolicy);
  }
}

}  // namespace

LaunchRequest request_of(Runtime& runtime, const cudaLaunchConfig_t& configuration) {
  const auto extent = [](dim3 size) { return Dim3{size.x, size.y, size.z}; };
  LaunchRequest request{{extent(configuration.gridDim), extent(configuration.blockDim),
                         configuration.dynamicSmemBytes}};
  require(configuration.attrs != nullptr || configuration.numAttrs == 0);
  for (const cudaLaunchAttribute& attribute :
       std::span(configuration.attrs, configuration.numAttrs))
    apply_attribute(runtime, attribute, request);
  return request;
}

cudaError_t launch(const void* kernel, const cudaLaunchConfig_t& configuration, void** arguments,
                   void** extra) {
  return device_call([&](Runtime& runtime) {
    const std::shared_ptr<Capture> capture = runtime.stream_of(configuration.stream).capture.lock();
    try {
      const LaunchRequest request = request_of(runtime, configuration);
      KernelAction action = action_of(runtime, kernel, request.shape, arguments, extra);
      action.priority = request.priority;
      enqueue(runtime, configuration.stream, std::move(action));
      for (cudaEvent_t event : request.events) record_event(runtime, event, configuration.stream);
    } catch (const ApiError& error) {
      if (capture) capture->spoil(error.code);
      throw;
    }
  });
}

}  // namespace warpsim::cudart
