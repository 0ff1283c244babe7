#pragma once

#include <memory>

#include "check/device_state.h"
#include "execution/functional/watcher.h"
#include "host/run_folder.h"
#include "report/analysis/source_lines.h"
#include "trace/records.h"

namespace warpsim {

/// Sets up --check, --history and the trace of one thread on a device, and logs what is found.
class Inspector {
 public:
  /// For before anything is allocated or loaded. All three must outlive it.
  Inspector(const RunSettings& settings, const RunFolder* folder, Device& device);
  ~Inspector();

  /// For KernelWork::watch. `traces` is null if this process is not to trace the launch.
  std::unique_ptr<Watcher> watch(const Launch& launch, uint64_t number, uint64_t stream,
                                 Knowledge& order, RecordSink* traces);
  /// Those since the last time. Their programs must still be there.
  void log_findings();
  /// For a use of device memory by the host, which has crashed or been refused. `call` is null for
  /// the first.
  void log_host_misuse(const char* call, uint64_t address, uint64_t bytes);
  /// For when the program has ended.
  void log_leaks();

 private:
  const RunSettings& settings_;
  const RunFolder* folder_;
  Device& device_;
  std::unique_ptr<CheckedDevice> checker_;
  SourceLines sources_;
};

}  // namespace warpsim
