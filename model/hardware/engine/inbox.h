#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>

#include "hardware/engine/clock_domain.h"
#include "hardware/engine/sort_keys.h"
#include "support/ring.h"

namespace warpsim {

/// Messages for one module, in order of their `cycle`. Within a cycle the lowest rank goes first,
/// so the order does not depend on which sender ran first. They may be posted in any order.
template <class Message>
class Inbox final : private WindowOpener {
 public:
  explicit Inbox(Clocked& owner) : owner_(owner) {}

  /// Wakes the owner at the message's cycle.
  void post(const Message& message, uint32_t rank = 0) {
    // A later one is among the work that the owner's tick reports.
    if (message.cycle < next_) owner_.wake_at(message.cycle);
    file(message, rank);
  }

  void file(const Message& message, uint32_t rank = 0) {
    const uint64_t order = message.cycle << kRankBits | rank;
    if (order < latest_) note_disorder(order);
    latest_ = std::max(latest_, order);
    next_ = std::min(next_, message.cycle);
    orders_.push(order);
    messages_.push(message);
  }

  [[nodiscard]] Cycle next_cycle() const { return next_; }
  [[nodiscard]] const ClockDomain& domain() const { return owner_.domain(); }

  /// Null if it has no more than `skipped`. Only a hint, since they may yet be sorted.
  [[nodiscard]] const Message* peek(size_t skipped) const {
    return skipped < messages_.size() ? messages_.begin() + skipped : nullptr;
  }

  /// Valid until the next is posted.
  Message& pop() {
    if (least_late_ != kNever) sort();
    orders_.pop();
    ++pops_;
    next_ = orders_.empty() ? kNever : orders_.front() >> kRankBits;
    return messages_.pop();
  }

  void clear() {
    while (next_ != kNever) pop();
  }

  /// From now on, as a window opens, it fetches what the messages that are due will make the host
  /// wait for: their `request()`, its data, and whatever `foresee` asks for. For answers, whose
  /// notes are of this domain, it also follows the trails from those.
  void fetch_ahead(bool are_answers, std::function<void(const Message&)> foresee = {}) {
    are_answers_ = are_answers;
    foresee_ = std::move(foresee);
    if (!std::exchange(fetches_, true))
      owner_.domain().attend_to(static_cast<WindowOpener&>(*this));
  }

 private:
  static constexpr uint32_t kRankBits = 14;
  static constexpr size_t kScratchBytes = 32768;

  void note_disorder(uint64_t order) {
    if (least_late_ == kNever) in_order_ = orders_.size();
    least_late_ = std::min(least_late_, order);
  }

  /// It leaves alone a backlog that all latecomers go behind.
  [[gnu::noinline]] void sort() {
    uint64_t* orders = std::upper_bound(orders_.begin(), orders_.begin() + in_order_,
                                        std::exchange(least_late_, kNever));
    Message* messages = messages_.begin() + (orders - orders_.begin());
    // The stack is at hand in the host's caches, as room of each inbox's own would not be.
    std::array<std::byte, kScratchBytes> room;
    std::pmr::monotonic_buffer_resource scratch(room.data(), room.size());
    const std::pmr::vector<SortKey> keys = sorted_keys({orders, orders_.end()}, kRankBits, scratch);
    std::pmr::vector<Message> unsorted(std::make_move_iterator(messages),
                                       std::make_move_iterator(messages_.end()), &scratch);
    for (const SortKey& key : keys) {
      *orders++ = key.order;
      *messages++ = std::move(unsorted[key.place]);
    }
  }

  void open_window(Cycle horizon) override {
    if constexpr (requires(Message message) { message.request(); }) {
      HostCache& host = owner_.domain().host_cache;
      const size_t last_pops = std::exchange(pops_, 0);
      const bool has_backlog = next_ < std::exchange(last_horizon_, horizon);
      if (next_ >= horizon || !host.crowded()) return;
      if (least_late_ != kNever) sort();
      auto count = static_cast<size_t>(std::ranges::lower_bound(orders_, horizon << kRankBits) -
                                       orders_.begin());
      // A backlog moves about as far as it did in the last window.
      if (has_backlog) count = std::min(count, last_pops + last_pops / 4 + 2);
      const std::span<const Message> due(messages_.begin(), count);
      for (const Message& message : due) prefetch(&message.request());
      for (const Message& message : due) {
        message.request().foresee_data(host.soon);
        if (foresee_) foresee_(message);
      }
      if (are_answers_) follow_trails(due, host.soon);
    }
  }

  /// A step of all trails at a time, so that the host waits for many at once.
  void follow_trails(std::span<const Message> due, HostLines& data) {
    const auto visit = [&data, this](Trail::Lead lead) {
      if (const Trail* record = lead.record()) {
        prefetch_all(trails_.push(record), Trail::kLines * kHostLineBytes);
      } else if (lead.address() != nullptr) {
        data.add_lines(lead.address(), Trail::kLines);
      }
    };
    for (const Message& message : due) visit(message.request().note);
    while (!trails_.empty()) {
      for (const Trail::Lead lead : trails_.pop()->leads) visit(lead);
    }
  }

  Cycle next_ = kNever;
  /// Each message's cycle and rank in one number, and the greatest so far.
  Ring<uint64_t> orders_;
  Ring<Message> messages_;
  uint64_t latest_ = 0;
  /// In this window.
  size_t pops_ = 0;
  /// The least of those that came after a greater one, and how many came before the first such.
  uint64_t least_late_ = kNever;
  size_t in_order_ = 0;
  Clocked& owner_;

  bool fetches_ = false;
  bool are_answers_ = false;
  Cycle last_horizon_ = 0;
  std::function<void(const Message&)> foresee_;
  Ring<const Trail*> trails_;
};

}  // namespace warpsim
