#pragma once

#include <optional>
#include "probe/events.h"
#include "trace/context.h"
#include "trace/wave/signal_book.h"

namespace warpsim {

/// The first failure of any RTL lane, even of one whose SM is not shown in detail.
class RtlFailureSignals {
 public:
  /// Above all others but the clock's.
  static constexpr int kRank = 1;

  RtlFailureSignals(SignalBook& book, const std::string& gpu_scope, const TraceContext& context);

  void on(const event::RtlFailed& failed);
  /// Nothing more will happen before `cycle`. Returns the failure when it has become known to be
  /// the first, and then never again.
  std::optional<event::RtlFailed> settle(Cycle cycle);
  /// For one that lanes found after their grid's end, which a wave does not reach.
  void forget_unsettled() { earliest_.reset(); }
  /// Adds them to the layout.
  void show(SignalBook& book) const;

 private:
  Wave& wave_;
  const TraceContext& context_;
  SignalId marker_;
  SignalId sm_;
  SignalId sp_;
  SignalId result_;
  SignalId expected_;
  std::optional<event::RtlFailed> earliest_;
  bool settled_ = false;
};

}  // namespace warpsim
