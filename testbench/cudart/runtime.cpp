#include "cudart/runtime.h"

#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <mutex>

#include "config/load.h"
#include "host/process_kind.h"
#include "host/systemc_context.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

/// Never destroyed, because programs make calls from their own destructors.
Runtime& the_runtime() {
  static Runtime& runtime = []() -> Runtime& {
    pthread_atfork([] { the_runtime().mutex.lock(); }, [] { the_runtime().mutex.unlock(); },
                   [] { the_runtime().note_fork(); });
    return *new Runtime;
  }();
  return runtime;
}

/// Ends the program if the task throws anything but an ApiError.
void guarded(Runtime& runtime, const std::function<void()>& task) {
  int status = kExitUnfinished;
  try {
    task();
    return;
  } catch (const RunEnded& ended) {
    status = ended.exit_status;
  } catch (const InputError& error) {
    report("error", error.what());
    status = kExitBadInput;
  } catch (const std::exception& error) {
    report("error", error.what());
  }
  runtime.end_program(status);
}

cudaError_t error_of(const Fault& fault) {
  switch (fault.kind) {
    case Fault::Kind::kMisalignedAddress:
      return cudaErrorMisalignedAddress;
    case Fault::Kind::kAssertion:
      return cudaErrorAssert;
    case Fault::Kind::kTrap:
      return cudaErrorLaunchFailure;
    case Fault::Kind::kIllegalInstruction:
      return cudaErrorIllegalInstruction;
    default:
      return cudaErrorIllegalAddress;
  }
}

thread_local Convention latest_convention;

/// The two APIs number their errors alike, but the driver lacks some.
cudaError_t in_drivers_terms(cudaError_t error) {
  if (error == cudaErrorInvalidDeviceFunction) return cudaErrorInvalidResourceHandle;
  const bool names_argument =
      error >= cudaErrorInvalidConfiguration && error <= cudaErrorInvalidNormSetting;
  return names_argument ? cudaErrorInvalidValue : error;
}

/// Python's clients turn each of the driver's errors into an exception, which shows the line. Any
/// other program might ignore the error and print wrong results, so it is ended.
cudaError_t refuse(Runtime& runtime, const UnsupportedError& error) {
  // First, since what the program has launched may never end.
  report("error", error.what());
  if (convention().api == Api::kDriver && process_is_python()) {
    runtime.runner().log_exit(kExitUnfinished);
    return cudaErrorNotSupported;
  }
  runtime.finish_launched();
  throw RunEnded{kExitUnfinished};
}

std::atomic<bool> runs_checked = false;

/// It runs after the program's own destructors, which may still free memory.
[[gnu::destructor]] void look_for_leaks() {
  if (runs_checked) early_call([](Runtime& runtime) { runtime.log_leaks(); });
}

}  // namespace

const Convention& convention() { return latest_convention; }

void warpsim_begin_call(Api api, bool per_thread_stream, bool needs_context) {
  latest_convention = {api, per_thread_stream, needs_context};
}

Runner& Runtime::runner() {
  if (runner_ == nullptr) {
    // Loaded without `warpsim run`, it is the default GPU.
    std::optional<RunFolder> folder;
    if (const char* path = std::getenv(RunFolder::kVariable)) folder.emplace(path);
    runner_ = std::make_unique<Runner>(
        folder ? folder->read_settings() : RunSettings{load_config(kDefaultPreset)}, folder);
    runs_checked = is_checked();
  }
  return *runner_;
}

Pacemaker& Runtime::pacemaker() {
  if (pacemaker_ != nullptr) return *pacemaker_;
  pacemaker_ = std::make_unique<Pacemaker>(
      runner(), mutex, [this](const std::function<void()>& task) { guarded(*this, task); });
  std::atexit([] {
    host_call([](Runtime& runtime) {
      runtime.finish_launched();
      runtime.device().end_simulation();
    });
  });
  return *pacemaker_;
}

CUstream_st& Runtime::stream_of(cudaStream_t handle) {
  if (handle == nullptr)
    handle = convention().per_thread_stream ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy) return context.legacy_stream;
  if (handle != cudaStreamPerThread) return context.streams[handle];
  CUstream_st& own = context.thread_streams[std::this_thread::get_id()];
  if (own.id == 0) own = new_stream(0);
  return own;
}

int Runtime::usable_priority(int priority) {
  return std::clamp(priority, 1 - static_cast<int>(config().launch.priorities), 0);
}

void Runtime::wait(const CommandPtr& command) {
  pacemaker().wait(command);
  tidy_up();
  require_no_fault();
}

void Runtime::wait_for_device() {
  pacemaker().wait_for_all();
  tidy_up();
  require_no_fault();
}

bool Runtime::query(const CommandPtr& command) {
  const bool ended = pacemaker().query(command);
  if (ended && command) device().queue().note_host_wait(command.get());
  if (ended) tidy_up();
  require_no_fault();
  return ended;
}

void Runtime::drain() {
  if (pacemaker_ == nullptr) return;
  pacemaker_->wait_until_idle();
  tidy_up();
}

void Runtime::finish_launched() {
  if (pacemaker_ == nullptr) return;
  pacemaker_->wait_at_exit();
  runner_->flush_printf();
}

void Runtime::tidy_up() {
  runner_->flush_printf();
  context.pools.apply_thresholds();
  if (!pacemaker_->knows_all()) return;
  device().release_workspaces();
  context.pools.release_unused(memory());
}

void Runtime::clear(CUctx_st& dying) {
  drain();
  registry.remove_modules_of(dying, device());
  if (contexts.is_only(dying)) {
    context = Context();
    runner().reset_device();
    registry.reload(device());
  }
  std::erase_if(context.owners, [&](const auto& entry) {
    if (entry.second == &dying) memory().release(*memory().find(entry.first));
    return entry.second == &dying;
  });
  if (&dying != &contexts.primary) return contexts.remove(dying);
  contexts.primary_active = contexts.runtime_holds_primary = false;
  dying.flags = 0;
}

cudaError_t Runtime::fault() const {
  return runner_ != nullptr && runner_->fault() ? error_of(*runner_->fault()) : cudaSuccess;
}

void Runtime::require_no_fault() {
  if (fault() == cudaSuccess) return;
  runner_->flush_printf();
  throw ApiError{fault()};
}

void Runtime::log_leaks() {
  if (runner_ != nullptr && fault() == cudaSuccess) runner_->log_leaks();
}

void Runtime::end_call() {
  if (pacemaker_ != nullptr) pacemaker_->end_call();
}

void Runtime::note_fork() {
  // Threads that are gone may hold places in its queue.
  std::construct_at(&mutex);
  if (pacemaker_ != nullptr) pacemaker_->note_fork();
  if (runner_ != nullptr) runner_->note_fork();
}

void Runtime::end_program(int status) {
  if (runner_ != nullptr) runner_->flush_printf();
  std::cout.flush();
  std::fflush(nullptr);
  try {
    if (runner_ != nullptr) runner_->log_exit(status);
  } catch (const InputError& error) {
    report("error", error.what());
  }
  // Not exit(): the program's handlers would call back into a runtime that is in mid-call.
  _exit(status);
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t fail_call(cudaError_t error) {
  if (convention().api == Api::kDriver) return in_drivers_terms(error);
  if (error != cudaErrorNotReady) last_error() = error;
  return error;
}

cudaError_t early_call(const CallBody& body) {
  if (Pacemaker::in_host_function()) return fail_call(cudaErrorNotPermitted);
  Runtime& runtime = the_runtime();
  const std::scoped_lock lock(runtime.mutex);
  cudaError_t code = cudaSuccess;
  guarded(runtime, [&] {
    if (SystemcContext::in_programs_process()) {
      throw UnsupportedError(
          "CUDA calls from a SystemC process are not supported: make them from sc_main, put the "
          "memory system in a library for --platform, or drive warpsim::Gpu through its registers");
    }
    try {
      body(runtime);
    } catch (const ApiError& error) {
      code = error.code;
    } catch (const UnsupportedError& error) {
      code = refuse(runtime, error);
    }
    runtime.end_call();
  });
  return code != cudaSuccess ? fail_call(code) : code;
}

cudaError_t host_call(const CallBody& body) {
  return early_call([&](Runtime& runtime) {
    if (convention().api != Api::kDriver) runtime.contexts.driver_started = true;
    require(runtime.contexts.driver_started, cudaErrorInitializationError);
    if (convention().needs_context) runtime.contexts.current();
    body(runtime);
  });
}

cudaError_t device_call(const CallBody& body) {
  return host_call([&](Runtime& runtime) {
    runtime.require_no_fault();
    if (convention().api != Api::kDriver) runtime.contexts.for_runtime();
    body(runtime);
  });
}

cudaError_t unsafe_call(const CallBody& body) {
  return device_call([&](Runtime& runtime) {
    runtime.context.captures.forbid_unsafe_call();
    body(runtime);
  });
}

cudaError_t stream_call(cudaStream_t stream, const CallBody& body) {
  return device_call([&](Runtime& runtime) {
    runtime.stream_of(stream);
    body(runtime);
  });
}

int warpsim_refuse_call(const char* name) {
  return early_call([name](Runtime& runtime) {
    runtime.runner();
    throw UnsupportedError(fmt::format("the {} call {} is not supported",
                                       convention().api == Api::kDriver ? "driver" : "runtime",
                                       name));
  });
}

}  // namespace warpsim::cudart
