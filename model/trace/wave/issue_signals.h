#pragma once

#include <vector>
#include "probe/events.h"
#include "trace/context.h"
#include "trace/wave/signal_book.h"

namespace warpsim {

/// What the schedulers of one SM issue, and why they do not.
class IssueSignals {
 public:
  IssueSignals(SignalBook& book, const std::string& sm_scope, const TraceContext& context);

  void on(const event::LaunchStarted& start);
  void on(const event::WarpChanged& change);
  void on(const event::Issued& issue);
  void on(const event::IdleSlots& idle);

  /// A slot's cause is known only when the next instruction issues, so no cycle from this one on
  /// can be written yet.
  [[nodiscard]] Cycle undecided_from() const;

 private:
  /// One of the instructions of an issue slot.
  struct Place {
    SignalId valid, id, warp, pc, instruction, source_line, active_mask, enabled_mask;
  };

  struct Scheduler {
    SignalId stall = 0;
    std::vector<Place> places;
    uint32_t live_warps = 0;
    /// Since when it has had warps and not issued.
    Cycle waiting_from = 0;
    Cycle last_issue = kNever;
    size_t next_place = 0;
  };

  Scheduler& scheduler_of(const WarpId& warp) {
    return schedulers_[warp.slot % schedulers_.size()];
  }

  Wave& wave_;
  const TraceContext& context_;
  std::vector<Scheduler> schedulers_;
};

}  // namespace warpsim
