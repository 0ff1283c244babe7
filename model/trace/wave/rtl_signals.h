#pragma once

#include <vector>
#include "probe/events.h"
#include "trace/context.h"
#include "trace/wave/signal_book.h"

namespace warpsim {

/// The ports and registers of an SM's RTL lanes.
class RtlSignals {
 public:
  RtlSignals(SignalBook& book, const std::string& sm_scope, const TraceContext& context);

  void on(const event::LaunchStarted& start);
  void on(const event::RtlClocked& clocked);
  /// Adds one lane's ports, and its check, to the layout's present section.
  void show_lane(SignalBook& book, uint32_t group, uint32_t lane) const;

 private:
  struct Group {
    /// The others follow it, in the order in which they are sampled.
    SignalId first = 0;
    /// Empty until the first cycle of a launch.
    std::vector<uint64_t> last{};
  };

  Wave& wave_;
  const TraceContext& context_;
  std::vector<Group> groups_;
  std::vector<uint64_t> values_;
};

}  // namespace warpsim
