#pragma once

#include <map>
#include <tuple>

#include "config/part_slots.h"
#include "probe/events.h"
#include "trace/wave/signal_book.h"

namespace warpsim {

/// The signals that users' parts declare.
class PartSignals {
 public:
  /// `config` must outlive it.
  PartSignals(SignalBook& book, const GpuConfig& config) : book_(book), config_(config) {}

  /// Adds those of one SM, or of the chip, below its scope.
  void add(const std::string& scope, PartSlot::Place place, uint32_t sm = 0);
  void on(const event::PartSignalSet& change);

 private:
  SignalBook& book_;
  const GpuConfig& config_;
  /// By slot, SM and copy. An instance's other signals follow its first.
  std::map<std::tuple<const PartSlot*, uint32_t, uint32_t>, SignalId> first_signals_;
};

}  // namespace warpsim
