#include "cudart/runtime.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <mutex>

#include "config/load.h"
#include "cudart/unsupported.h"
#include "support/error.h"

namespace warpsim::cudart {

Runner& Runtime::runner() {
  if (runner_ == nullptr) {
    // Loaded without `warpsim run`, it is the default GPU.
    std::optional<RunFolder> folder;
    if (const char* path = std::getenv(RunFolder::kVariable)) folder.emplace(path);
    runner_ = std::make_unique<Runner>(
        folder ? folder->read_settings() : RunSettings{load_config(kDefaultPreset)}, folder);
  }
  return *runner_;
}

CUstream_st& Runtime::stream_of(cudaStream_t handle) {
  constexpr uint64_t kPerThread = 2;
  if (address_of(handle) < kPerThread) return context.legacy_stream;
  if (address_of(handle) > kPerThread) return context.streams[handle];
  CUstream_st& own = context.thread_streams[std::this_thread::get_id()];
  if (own.id == 0) own = new_stream(0);
  return own;
}

void Runtime::synchronize() {
  if (runner_ != nullptr) runner_->flush_printf();
}

void Runtime::end_program(int status) {
  synchronize();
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

cudaError_t host_call(const CallBody& body) {
  // Never destroyed, because programs make calls from their own destructors.
  static auto& mutex = *new std::mutex;
  static auto& runtime = *new Runtime;
  const std::scoped_lock lock(mutex);
  int status = kExitUnfinished;
  try {
    body(runtime);
    return cudaSuccess;
  } catch (const ApiError& error) {
    return last_error() = error.code;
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

cudaError_t device_call(const CallBody& body) {
  return host_call([&](Runtime& runtime) {
    if (runtime.context.sticky_error != cudaSuccess) {
      runtime.synchronize();
      throw ApiError{runtime.context.sticky_error};
    }
    body(runtime);
  });
}

cudaError_t stream_call(cudaStream_t stream, const CallBody& body) {
  return device_call([&](Runtime& runtime) {
    runtime.stream_of(stream);
    body(runtime);
  });
}

int refuse_entry_point(const char* name) {
  return host_call([name](Runtime& runtime) {
    runtime.runner();
    throw UnsupportedError(fmt::format("the runtime call {} is not supported", name));
  });
}

int cudaWarpsimRefuseDriver(const char* name) {
  return host_call([name](Runtime& runtime) {
    runtime.runner();
    throw UnsupportedError(fmt::format(
        "the program calls {} of the CUDA driver API, which is not supported; if one of its "
        "libraries has the CUDA runtime linked in, relink that with -cudart shared",
        name));
  });
}

}  // namespace warpsim::cudart
