#pragma once

#include <functional>
#include <utility>

#include "protocol/clock.h"
#include "protocol/ring.h"

namespace warpsim {

/// Holds messages from another clock domain until their cycle, and then hands them over.
template <class Message>
class Inbox final : private Clocked {
 public:
  Inbox(ClockDomain& domain, std::function<void(const Message&)> deliver)
      : Clocked(domain), deliver_(std::move(deliver)) {}

  /// Among those of one cycle, the lowest `rank` goes first, whoever posted first.
  void post(const Message& message, uint32_t rank = 0) {
    messages_.push(message.cycle, message, rank);
    wake_at(message.cycle);
  }

  void clear() { messages_ = {}; }

 private:
  Cycle tick(Cycle cycle) override {
    while (messages_.next_cycle() <= cycle) deliver_(messages_.pop());
    return messages_.next_cycle();
  }

  std::function<void(const Message&)> deliver_;
  TimedQueue<Message> messages_;
};

}  // namespace warpsim
