#pragma once

#include <functional>
#include <memory>

#include "hardware/engine/clock_domain.h"
#include "hardware/protocol/sm_payloads.h"
#include "hardware/protocol/sockets.h"

namespace warpsim {

/// All that a scheduler sees of some lanes, whatever they are made of.
class LaneGroup : public sc_core::sc_module, protected Target<Execution> {
 public:
  CommonTargetSocket<Execution> schedulers{"schedulers"};
  /// For lanes that can fail. It stops every grid.
  std::function<void(const Fault&, Cycle)> on_fault;

  /// Called once, before the first grid that has work for it.
  virtual void keep_at_hand(HostCache& /*host*/) const {}
  /// Its SM has no more warps. Lanes with work in flight answer it all before they return, and date
  /// any fault `cycle`.
  virtual void finish(Cycle /*cycle*/) {}

 protected:
  explicit LaneGroup(const sc_core::sc_module_name& name) : sc_module(name) {
    schedulers.bind(static_cast<Target<Execution>&>(*this));
  }
};

/// Where in the chip a group of SP lanes goes.
struct LaneGroupSite {
  const char* name;
  uint32_t sm;
  uint32_t group;
  uint32_t width;
  uint32_t scheduler_count;
  ClockDomain& domain;
};

/// Builds the SP lanes of a site. Where it is empty or returns null, they are a LanePipeline.
using LaneGroupFactory = std::function<std::unique_ptr<LaneGroup>(const LaneGroupSite&)>;

}  // namespace warpsim
