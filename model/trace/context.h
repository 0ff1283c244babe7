#pragma once

#include <map>
#include <string>
#include <vector>
#include "config/gpu_config.h"
#include "probe/events.h"
#include "probe/wave_writer.h"
#include "trace/records.h"
#include "trace/settings.h"

namespace warpsim {

/// One instruction for reading.
struct ListedInstruction {
  std::string text;
  /// "file:line", without the file's folder.
  std::string source;
};

/// The lanes that come from RTL.
struct TracedRtl {
  /// Of one lane, with scopes inside it. Empty if there are none.
  std::vector<SignalDeclaration> signals{};
  std::vector<uint32_t> sms{};
};

/// A kernel for reading. It lasts as long as the Tracer.
struct ListedKernel {
  std::string name;
  /// By pc.
  std::vector<ListedInstruction> listing{};
};

struct TracedLaunch {
  /// Its place among all launches of the run, from 0.
  uint64_t number = 0;
  uint64_t stream = 0;
  const ListedKernel* kernel = nullptr;
  event::LaunchStarted start{};
};

/// What the views of a Tracer share.
struct TraceContext {
  GpuConfig config;
  TraceSettings settings;
  RecordSink* sink = nullptr;
  TracedRtl rtl{};
  bool failed = false;

  /// Each is here from before the views hear of its start until they have heard of its end.
  std::map<const Launch*, TracedLaunch> launches{};
  /// The cycles that the user asked for, on the run's time axis. `to` is included.
  Cycle from = 0;
  Cycle to = kNever;

  /// For a LaunchStarted or LaunchEnded: no other launch is in progress.
  [[nodiscard]] bool alone() const { return launches.size() == 1; }
  [[nodiscard]] const ListedInstruction& listed(const event::Work& work) const {
    return launches.at(work.warp.launch).kernel->listing[work.pc];
  }
  [[nodiscard]] bool wants(Cycle cycle) const { return cycle >= from && cycle <= to; }
  void send(RecordKind kind, std::string_view record) {
    failed = failed || (!record.empty() && !sink->take(kind, record));
  }
};

}  // namespace warpsim
