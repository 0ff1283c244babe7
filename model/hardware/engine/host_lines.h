#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "support/prefetch.h"

namespace warpsim {

/// The start of a record that an answer is for. It says which records and data the answer reaches
/// next, so that a queue can fetch them all without knowing what they are.
struct Trail {
  class Lead {
   public:
    Lead(Trail* record = nullptr) : address_(reinterpret_cast<char*>(record)) {}
    /// Where the trail ends. `data` is aligned, so an odd address marks it.
    static Lead to_data(const void* data) {
      Lead lead;
      if (data != nullptr) lead.address_ = static_cast<char*>(const_cast<void*>(data)) + 1;
      return lead;
    }

    [[nodiscard]] const void* address() const { return address_; }
    /// Null at the end.
    [[nodiscard]] Trail* record() const {
      return reinterpret_cast<uintptr_t>(address_) % 2 == 0 ? reinterpret_cast<Trail*>(address_)
                                                            : nullptr;
    }

   private:
    char* address_;
  };

  /// Of each record and piece of data, so many host lines are used.
  static constexpr size_t kLines = 2;

  std::array<Lead, 2> leads{};
};

/// Lines of host memory that are yet to be fetched. Their addresses need not be valid.
class HostLines {
 public:
  HostLines() = default;
  HostLines(const HostLines&) = delete;
  HostLines& operator=(const HostLines&) = delete;

  void add(const void* start, size_t bytes) {
    const size_t skew = reinterpret_cast<uintptr_t>(start) % kHostLineBytes;
    add_lines(start, (skew + bytes + kHostLineBytes - 1) / kHostLineBytes);
  }
  /// The line with that address, and those after it.
  void add_lines(const void* start, size_t count) {
    if (count > static_cast<size_t>(limit_ - end_)) [[unlikely]]
      make_room(count);
    const void** next = std::exchange(end_, end_ + count);
#pragma GCC unroll 2
    for (size_t i = 0; i < count; ++i) {
      next[i] = static_cast<const char*>(start) + i * kHostLineBytes;
      // So few are not worth a vector loop.
      asm("");
    }
  }
  /// For an object that starts a line.
  template <class T>
  void add_whole(const T& object) {
    add_lines(&object, sizeof object / kHostLineBytes);
  }
  /// Of a long queue, a window uses only the front.
  template <class Items>
  void add_items(const Items& items) {
    constexpr size_t kMostBytes = 16384;
    add(std::to_address(items.begin()), std::min(std::span(items).size_bytes(), kMostBytes));
  }
  /// For one that does not branch into records.
  void add_trail(const Trail* trail) {
    if (trail != nullptr) add_lines(trail, Trail::kLines);
    for (; trail != nullptr; trail = trail->leads[0].record()) {
      for (const Trail::Lead lead : trail->leads) {
        if (lead.address() != nullptr) add_lines(lead.address(), Trail::kLines);
      }
    }
  }
  /// Those of the notes of a queue's first requests.
  template <class Requests>
  void add_trails(const Requests& requests) {
    constexpr size_t kMostRequests = 128;
    const Trail* last = nullptr;
    for (const auto& request :
         std::span(requests).first(std::min(requests.size(), kMostRequests))) {
      if (std::exchange(last, request.note) != request.note) add_trail(last);
    }
  }

  /// False if too few are left.
  bool fetch_some() {
    if (end_ - next_ < kAtOnce) return false;
    for (const void* line : std::span<const void*, kAtOnce>(next_, kAtOnce))
      prefetch_for_later(line);
    next_ += kAtOnce;
    return true;
  }
  void fetch_rest() {
    while (fetch_some()) {
    }
  }

  [[nodiscard]] size_t size() const { return static_cast<size_t>(end_ - slots_.data()); }
  /// Keeps the first `count`, to be fetched again.
  void restart(size_t count) {
    next_ = slots_.data();
    end_ = next_ + count;
  }

 private:
  /// About what memory can bring in the time of a tick.
  static constexpr ptrdiff_t kAtOnce = 8;

  [[gnu::noinline]] void make_room(size_t count) {
    const ptrdiff_t fetched = next_ - slots_.data();
    const size_t listed = size();
    slots_.resize(2 * (listed + count));
    restart(listed);
    next_ += fetched;
    limit_ = slots_.data() + slots_.size();
  }

  const void** next_ = nullptr;
  const void** end_ = nullptr;
  const void** limit_ = nullptr;
  std::vector<const void*> slots_;
};

}  // namespace warpsim
