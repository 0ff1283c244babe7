#pragma once

#include <memory>
#include <optional>

#include "hardware/protocol/sm_payloads.h"
#include "rtl/cosim/lock_step.h"
#include "rtl/cosim/tally.h"

namespace warpsim::rtl {

/// A warp instruction, from its issue until its last beat has left the lanes.
struct LaneJob {
  /// Null once its scheduler has had the result.
  Execution* execution = nullptr;
  WarpId warp;
  uint32_t pc = 0;
  std::shared_ptr<Tally> tally;
  LockStep check;

  /// Its turn on the lanes, if they refuse no beat.
  Cycle start = 0;
  uint32_t held_cycles = 0;
  /// From the last valid_o to the result: what the latency leaves for the stages round a lane of
  /// the stock depth. If that is not above 0, the job goes through a Scout first.
  int64_t cycles_round_lane = 0;
  std::optional<uint32_t> scouted_depth;
};

/// The threads of a job that go into a group's lanes together.
struct Beat {
  LaneJob* job = nullptr;
  uint32_t first_thread = 0;
  uint8_t tag = 0;
  bool last = false;
  /// When it is to be offered, or was first offered, and then when it went in.
  Cycle cycle = 0;
  bool refused = false;
  /// When it should come out, if the job was scouted.
  Cycle due = kNever;
};

}  // namespace warpsim::rtl
