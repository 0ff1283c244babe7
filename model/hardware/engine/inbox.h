#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "hardware/engine/clock_domain.h"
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

  struct Key {
    uint64_t order;
    size_t place;

    bool operator<(const Key& other) const {
      return order < other.order || (order == other.order && place < other.place);
    }
  };

  void note_disorder(uint64_t order) {
    if (least_late_ == kNever) in_order_ = orders_.size();
    least_late_ = std::min(least_late_, order);
  }

  /// It leaves alone a backlog that all latecomers go behind.
  [[gnu::noinline]] void sort() {
    uint64_t* orders = std::upper_bound(orders_.begin(), orders_.begin() + in_order_,
                                        std::exchange(least_late_, kNever));
    Message* messages = messages_.begin() + (orders - orders_.begin());
    sort_keys({orders, orders_.end()});
    // Each round of the permutation moves every message on it once.
    for (size_t first = 0; first < keys_.size(); ++first) {
      orders[first] = keys_[first].order;
      if (keys_[first].place == first) continue;
      Message displaced = std::move(messages[first]);
      size_t place = first;
      for (; keys_[place].place != first; place = std::exchange(keys_[place].place, place))
        messages[place] = std::move(messages[keys_[place].place]);
      messages[place] = std::move(displaced);
      keys_[place].place = place;
    }
  }

  /// Dealing them out by cycle leaves little for insertion to do, since senders deliver by rank.
  void sort_keys(std::span<const uint64_t> orders) {
    constexpr size_t kShort = 16;
    constexpr size_t kMostCyclesPerKey = 16;
    const auto [least, most] = std::ranges::minmax(orders);
    const Cycle first = least >> kRankBits;
    const size_t cycles = (most >> kRankBits) - first + 1;
    keys_.resize(orders.size());
    if (orders.size() <= kShort || cycles > kMostCyclesPerKey * orders.size()) {
      for (size_t i = 0; i < orders.size(); ++i) keys_[i] = {orders[i], i};
      std::sort(keys_.begin(), keys_.end());
      return;
    }
    starts_.assign(cycles + 1, 0);
    for (const uint64_t order : orders) ++starts_[(order >> kRankBits) - first + 1];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (size_t i = 0; i < orders.size(); ++i)
      keys_[starts_[(orders[i] >> kRankBits) - first]++] = {orders[i], i};
    for (Key* next = keys_.data() + 1; next < keys_.data() + keys_.size(); ++next) {
      for (Key* key = next; key != keys_.data() && key->order < key[-1].order; --key)
        std::swap(*key, key[-1]);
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
  std::vector<Key> keys_;
  std::vector<uint32_t> starts_;

  bool fetches_ = false;
  bool are_answers_ = false;
  Cycle last_horizon_ = 0;
  std::function<void(const Message&)> foresee_;
  Ring<const Trail*> trails_;
};

}  // namespace warpsim
