#pragma once

#include <map>
#include <vector>
#include "probe/events.h"
#include "trace/context.h"
#include "trace/wave/signal_book.h"

namespace warpsim {

/// The state of each warp slot of one SM.
class WarpSignals {
 public:
  WarpSignals(SignalBook& book, const std::string& sm_scope, const TraceContext& context);

  void on(const event::LaunchStarted& start);
  void on(const event::WarpChanged& change);
  void on(const event::WarpWaits& wait);
  void on(const event::Issued& issue);
  void on(const event::Completed& result);
  void on(const event::Settled& settled) { land_results_before(settled.cycle); }

 private:
  struct Slot {
    SignalId state, block, pc, mask, depth, scoreboard;
    /// When its last issue, or its start, gave way to waiting.
    Cycle since = 0;
    bool cause_shown = false;
    const Program* program = nullptr;
    std::vector<uint32_t> pending_rows{};
  };

  void land_results_before(Cycle cycle);
  void show_scoreboard(const Slot& slot, Cycle cycle);

  Wave& wave_;
  const TraceContext& context_;
  std::vector<Slot> slots_;
  /// The slot and instruction of each result that is on its way.
  std::multimap<Cycle, std::pair<Slot*, const Instruction*>> results_;
};

}  // namespace warpsim
