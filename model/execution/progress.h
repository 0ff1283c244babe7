#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "execution/launch.h"

namespace warpsim {

/// What tells a grid that waits from one that works.
struct Activity {
  /// Counts all that could end a thread's wait: writes, barriers, clock reads, ending warps.
  uint64_t events = 0;
  /// Count the trips of warps round loops that may be waiting for another thread, and round others.
  uint64_t polls = 0;
  uint64_t trips = 0;

  Activity& operator+=(const Activity& other) {
    events += other.events;
    polls += other.polls;
    trips += other.trips;
    return *this;
  }
};

/// How far a running grid has got.
struct Progress {
  uint64_t blocks_ended = 0;
  Cycle cycle = 0;
  Activity activity;
  std::function<std::vector<StuckLanes>()> live_lanes;
};

/// Called now and then while a grid runs. False stops it, with a fault of the kind kInterrupted.
using ProgressCheck = std::function<bool(const Progress&)>;

/// Counts the trips round waiting loops since it last saw anything happen that could end a wait.
class IdlePolls {
 public:
  explicit IdlePolls(const Activity& start = {}) : last_event_(start) {}

  uint64_t count(const Activity& now) {
    if (now.events != last_event_.events) last_event_ = now;
    return now.polls - last_event_.polls;
  }

 private:
  Activity last_event_;
};

}  // namespace warpsim
