#pragma once

#include <optional>

#include "execution/progress.h"

namespace warpsim {

/// Suspects a grid that goes round its loops for long while no block ends. Unlike LoopDetector it
/// proves nothing, but it also sees loops that count, write or read a clock as they wait.
class HangWatch {
 public:
  HangWatch(const Launch& launch, uint32_t sms);

  /// True at most once.
  bool first_suspects_hang(const Progress& progress);

 private:
  /// How things stood when a block was last seen to end.
  struct Mark {
    uint64_t blocks_ended;
    Cycle cycle;
    uint64_t polls;
    uint64_t trips;
  };

  /// Many warps make many trips in honest work too.
  uint64_t patience_factor_;
  IdlePolls idle_polls_;
  std::optional<Mark> mark_;
  bool suspected_ = false;
};

}  // namespace warpsim
