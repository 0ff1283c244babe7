#pragma once

#include <vector>

#include "probe/probe.h"

namespace warpsim {

/// Keeps the events of modules that run on another thread than their observer. It takes no details.
class EventBuffer final : public Observer {
 public:
  void observe(const event::Any& event) override { events_.push_back(event); }
  [[nodiscard]] bool follows(uint32_t /*sm*/) const override { return false; }
  [[nodiscard]] bool wants_addresses() const override { return addresses_; }

  Observer* standing_in_for(const Observer& observer) {
    addresses_ = observer.wants_addresses();
    return this;
  }

  void pass_to(Observer& observer) {
    for (const event::Any& event : events_) observer.observe(event);
    events_.clear();
  }

 private:
  std::vector<event::Any> events_;
  bool addresses_ = false;
};

}  // namespace warpsim
