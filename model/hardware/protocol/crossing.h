#pragma once

#include <functional>

#include "hardware/engine/link.h"
#include "hardware/protocol/sockets.h"

namespace warpsim {

/// Takes one-way payloads out of a clock domain, to or from the SM that each names.
template <class Payload>
class Crossing final : public sc_core::sc_module, private Target<Payload> {
 public:
  using Route = std::function<Inbox<Payload>&(const Payload&)>;

  CommonTargetSocket<Payload> senders{"senders"};

  Crossing(const sc_core::sc_module_name& name, ClockDomain& domain, Route route)
      : sc_module(name), link_(domain), route_(std::move(route)) {
    senders.bind(static_cast<Target<Payload>&>(*this));
  }

 private:
  void b_transport(Payload& payload, sc_core::sc_time& /*delay*/) override {
    link_.send(route_(payload), payload, payload.sm);
  }

  Link<Payload> link_;
  Route route_;
};

}  // namespace warpsim
