#pragma once

#include <cstdint>
#include <memory>

#include "execution/launch.h"
#include "probe/probe.h"

// What the host, the block dispatcher and the SMs say to each other.
namespace warpsim {

/// Host to GPU, by nb_transport with BEGIN_REQ, one at a time. The GPU accepts it, and calls back
/// with BEGIN_RESP and the results. That call may come before SystemC time reaches `end_cycle`; the
/// next launch may be sent from then on.
struct KernelLaunch {
  const Launch* launch = nullptr;
  /// When the host asks. Not before SystemC time.
  Cycle cycle = 0;

  /// Told of all that happens in it, if not null.
  Observer* observer = nullptr;
  /// When the dispatcher began, after the launch's overhead.
  Cycle start_cycle = 0;
  Cycle end_cycle = 0;
  Outcome outcome{};
  CounterValues counters{};
};

/// A launch that the chip has begun.
struct Grid {
  const Launch* launch = nullptr;
  /// No two have the same.
  Cycle start_cycle = 0;
  /// How much of its code the caches hold at the start.
  uint64_t warm_code_bytes = 0;
};

/// Dispatcher to SM, by b_transport. It arrives at `cycle`, an interconnect latency after it left.
struct SmCommand {
  enum class Kind : uint8_t {
    /// Comes before an SM's first block of a launch. One that gets no block hears nothing.
    kOpen,
    kStartBlock,
    /// No more blocks will come: report kIdle when all have ended and every store has landed.
    kFinish,
    /// Stop issuing, and then the same.
    kAbort,
  };
  Kind kind{};
  Cycle cycle = 0;
  uint32_t sm = 0;
  uint64_t block = 0;
  Grid grid{};
};

/// SM to dispatcher, in the same way.
struct SmReport {
  enum class Kind : uint8_t { kBlockEnded, kIdle, kFault };
  Kind kind{};
  Cycle cycle = 0;
  uint32_t sm = 0;
  std::shared_ptr<const Fault> fault{};
};

}  // namespace warpsim
