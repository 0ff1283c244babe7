#pragma once

#include <functional>
#include <string>
#include <vector>
#include "config/gpu_config.h"
#include "execution/launch.h"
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
  std::function<bool(uint32_t)> covers_sm = [](uint32_t /*sm*/) { return false; };
};

/// What the views of a Tracer share. The part about the launch is set before they hear of its
/// start.
struct TraceContext {
  GpuConfig config;
  TraceSettings settings;
  RecordSink* sink = nullptr;
  TracedRtl rtl{};
  bool failed = false;

  const Launch* launch = nullptr;
  /// Its place among all launches of the run, from 0.
  uint64_t launch_number = 0;
  std::string kernel{};
  /// By pc.
  std::vector<ListedInstruction> listing{};
  /// The cycles that the user asked for, on the run's time axis. `to` is included.
  Cycle from = 0;
  Cycle to = kNever;

  [[nodiscard]] bool wants(Cycle cycle) const { return cycle >= from && cycle <= to; }
  void send(RecordKind kind, std::string_view record) {
    failed = failed || (!record.empty() && !sink->take(kind, record));
  }
};

}  // namespace warpsim
