#pragma once

#include <list>

#include "driver/command.h"
#include "execution/functional/functional.h"

namespace warpsim {

/// The kernels that have started in functional mode. The oldest runs alone for as long as its
/// blocks keep ending. The others get turns only while it may be waiting for them.
class FunctionalKernels {
 public:
  struct Turn {
    /// Its outcome is set, and its end is `cycles` from now.
    CommandPtr ended;
    Cycle cycles = 0;
    /// No block ended.
    bool lingers = false;
    /// No warp can get anywhere.
    bool stuck = false;
    /// Some went round a loop that may be waiting.
    bool polled = false;
  };

  FunctionalKernels(uint32_t sms, Workers& workers) : sms_(sms), workers_(workers) {}

  void start(const CommandPtr& command, Cycle overhead_cycles) {
    kernels_.emplace_back(command, overhead_cycles);
  }
  [[nodiscard]] bool empty() const { return kernels_.empty(); }
  Turn run(Cycle now);
  /// Each ends at its next turn.
  void stop(Fault::Kind kind);
  void note_outside_event();
  /// Goes up whenever a warp does anything but go round in circles.
  [[nodiscard]] uint64_t events() const { return events_; }

 private:
  struct Kernel {
    Kernel(CommandPtr command, Cycle overhead_cycles)
        : command(std::move(command)), overhead_cycles(overhead_cycles) {}

    CommandPtr command;
    Cycle overhead_cycles;
    /// Made at its first turn, from which its clock counts.
    std::optional<FunctionalGrid> grid;
    std::unique_ptr<Watcher> watcher;
    std::optional<Fault::Kind> stopped;
  };

  uint32_t sms_;
  Workers& workers_;
  std::list<Kernel> kernels_;
  uint64_t events_ = 0;
};

}  // namespace warpsim
