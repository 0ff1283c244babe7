#pragma once

#include "hardware/engine/inbox.h"

namespace warpsim {

/// Where a link can send.
template <class Message, class Box = Inbox<Message>>
struct InboxAddress {
  InboxAddress() = default;
  InboxAddress(Box& inbox) : inbox(&inbox), domain(inbox.domain().number()) {}

  Box* inbox = nullptr;
  uint32_t domain = 0;
};

/// The only way out of a clock domain. What is sent in a window reaches its inbox at the barrier
/// that follows, so it must be dated as far ahead as the Engine says. A receiver that needs no
/// order can have a `Box` of its own, with the `post` and `domain` of an Inbox.
template <class Message, class Box = Inbox<Message>>
class Link final : private Outbox {
 public:
  explicit Link(ClockDomain& sender) : sender_(sender) {}

  /// The result may still be changed, until the next call.
  Message& send(InboxAddress<Message, Box> to, const Message& message, uint32_t rank) {
    sender_.note_message(*this, routes_.empty());
    routes_.push({to.inbox, rank, to.domain});
    return messages_.push(message);
  }

 private:
  struct Route {
    Box* inbox = nullptr;
    uint32_t rank = 0;
    uint32_t domain = 0;
  };

  [[gnu::flatten]] void deliver(uint32_t part, uint32_t parts) override {
    const Message* message = messages_.begin();
    for (const Route& route : routes_) {
      if ((route.domain & (parts - 1)) == part) route.inbox->post(*message, route.rank);
      ++message;
    }
  }
  void clear() override {
    routes_.clear();
    messages_.clear();
  }

  ClockDomain& sender_;
  Ring<Route> routes_;
  Ring<Message> messages_;
};

}  // namespace warpsim
