#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "support/prefetch.h"
#include "support/units.h"

namespace warpsim {

/// A queue in one piece of memory. Unlike std::deque, it stops allocating once it has reached its
/// working size, and a short one keeps to its first few slots.
template <class T>
class Ring {
 public:
  Ring() = default;
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;

  [[nodiscard]] bool empty() const { return head_ == tail_; }
  [[nodiscard]] size_t size() const { return static_cast<size_t>(tail_ - head_); }
  [[nodiscard]] T* begin() const { return head_; }
  [[nodiscard]] T* end() const { return tail_; }
  [[nodiscard]] T& front() const { return *head_; }

  T& push(const T& value) {
    if (tail_ == limit_) [[unlikely]]
      make_room();
    prefetch(tail_, kBytesAhead);
    return *tail_++ = value;
  }

  /// The entry stays as it is until the next push.
  T& pop() {
    prefetch(head_, kBytesAhead);
    T& value = *head_++;
    if (empty()) clear();
    return value;
  }

  void clear() { head_ = tail_ = slots_.data(); }

 private:
  /// One that is never empty keeps moving on to memory that the host no longer has at hand.
  static constexpr size_t kBytesAhead = 3 * std::max(sizeof(T), kHostLineBytes / 2);

  [[gnu::noinline]] void make_room() {
    const size_t count = size();
    if (head_ != slots_.data()) std::move(head_, tail_, slots_.data());
    if (2 * count >= slots_.size()) slots_.resize(std::max<size_t>(2 * slots_.size(), 4));
    head_ = slots_.data();
    tail_ = head_ + count;
    limit_ = head_ + slots_.size();
  }

  T* head_ = nullptr;
  T* tail_ = nullptr;
  T* limit_ = nullptr;
  std::vector<T> slots_;
};

/// Things that become due, earliest first, and then in order of insertion. It is fast when they
/// arrive nearly in order.
template <class T>
class TimedQueue {
 public:
  struct Entry {
    Cycle cycle;
    T value;
  };

  [[nodiscard]] const Ring<Entry>& entries() const { return entries_; }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] Cycle next_cycle() const { return next_; }

  T pop() {
    const T value = entries_.pop().value;
    next_ = empty() ? kNever : entries_.front().cycle;
    return value;
  }

  void push(Cycle cycle, const T& value) {
    Entry* place = &entries_.push({cycle, value});
    next_ = std::min(next_, cycle);
    for (; place != entries_.begin() && place[-1].cycle > cycle; --place)
      std::swap(place[-1], *place);
  }

 private:
  /// The first entry's, which is asked for far more often than it changes.
  Cycle next_ = kNever;
  Ring<Entry> entries_;
};

}  // namespace warpsim
