#include "cudart/library_work.h"

#include <fmt/format.h>
#include <unistd.h>

#include "check/memory/tracked_memory.h"
#include "cudart/submission.h"
#include "host/explanations.h"
#include "isa/floating_point_environment.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

/// The allocation's bytes at the addresses by which the program named them.
std::optional<Region> region_holding(const Allocations& memory, uint64_t address) {
  if (const Allocation* allocation = memory.find(address)) return allocation->region;
  const Allocation* registered = memory.find_registered(pointer_to(address), 1);
  if (registered == nullptr) return std::nullopt;
  Region region = registered->region;
  region.address = address_of(region.data);
  return region;
}

/// Throws a Fault, whose detail is the diagnostic.
uint8_t* locate_span(const Allocations& memory, const DeviceSpan& span) {
  if (span.bytes == 0) return nullptr;
  const std::optional<Region> region = region_holding(memory, span.address);
  const bool inside = region && region->holds(span.address, span.bytes);
  if (inside && span.address % span.alignment == 0) return region->at(span.address);
  throw Fault{.kind = inside ? Fault::Kind::kMisalignedAddress : Fault::Kind::kIllegalAddress,
              .detail = fmt::format("{} is {}: it takes {} bytes at {:#x} ({})", span.name,
                                    inside ? "misaligned" : "out of bounds", span.bytes,
                                    span.address, describe_pointer(span.address, memory))};
}

/// It may run in a SystemC process, which no exception may leave.
void run_library_call(Runner& runner, const LibraryAction& action) {
  if (runner.fault()) return;
  const auto fail = [&](const Fault& fault) {
    warpsim_report_library_error(action.call, fault.detail.c_str());
    runner.note_fault(fault);
  };
  const DefaultFloatingPoint environment;
  try {
    action.compute([&memory = runner.device().memory()](const DeviceSpan& span) {
      uint8_t* data = locate_span(memory, span);
      if (span.is_written && memory.tracker != nullptr)
        memory.tracker->mark_written(span.address, span.bytes);
      return data;
    });
    runner.log_untimed_call(action.call);
  } catch (const Fault& fault) {
    fail(fault);
  } catch (const std::exception& error) {
    fail({.kind = Fault::Kind::kTrap, .detail = error.what()});
  }
}

}  // namespace

CopyWork work_of(Runtime& runtime, const LibraryAction& action) {
  Runner& runner = runtime.runner();
  const auto run = [&runner, action] { run_library_call(runner, action); };
  // On a platform L2 holds data. An empty fill has it written back before, and forgotten after.
  if (runner.has_platform())
    return {.from = std::nullopt, .to = 0, .fill = true, .mode = runner.mode(), .move = run};
  // Elsewhere memory is always current, and a copy within the host takes no time.
  return {.from = std::nullopt, .to = std::nullopt, .move = [&runner, run] {
            run();
            runner.device().queue().note_outside_event();
          }};
}

cudaError_t warpsim_enqueue_library_call(const LibraryAction& action, cudaStream_t stream,
                                         bool waits) {
  warpsim_begin_call(Api::kRuntime13, false, false);
  const cudaError_t programs_error = last_error();
  const cudaError_t error = stream_call(stream, [&](Runtime& runtime) {
    const std::shared_ptr<Capture> capture = runtime.stream_of(stream).capture.lock();
    if (waits && capture) capture->spoil(cudaErrorStreamCaptureUnsupported);
    const CommandPtr command = enqueue(runtime, stream, action);
    if (waits) runtime.wait(command);
  });
  last_error() = programs_error;
  return error;
}

void warpsim_report_library_error(const char* call, const char* reason) {
  report("error", fmt::format("{}: {}", call, reason));
}

void warpsim_refuse_library_call(const char* library, const char* call) {
  const std::string message = fmt::format("the {} call {} is not supported", library, call);
  warpsim_begin_call(Api::kRuntime13, false, false);
  early_call([&message](Runtime& runtime) {
    runtime.runner();
    throw UnsupportedError(message);
  });
  // Only a host function gets here, since it may make no call.
  report("error", message);
  _exit(kExitUnfinished);
}

}  // namespace warpsim::cudart
