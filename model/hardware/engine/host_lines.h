#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "support/prefetch.h"
#include "support/ring.h"

namespace warpsim {

/// The start of a record that an answer is for. It says which records and data the answer reaches
/// next, so that a queue can fetch them all without knowing what they are.
struct Trail {
  class Lead {
   public:
    Lead(Trail* record = nullptr) : address_(reinterpret_cast<char*>(record)) {}
    /// Where the trail ends. `data` is aligned, so an odd address marks it.
    static Lead to_data(void* data) {
      Lead lead;
      if (data != nullptr) lead.address_ = static_cast<char*>(data) + 1;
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

  /// Of each record and piece of data, so much is used.
  static constexpr size_t kBytes = 2 * kHostLineBytes;

  std::array<Lead, 2> leads{};
};

/// Lines of host memory that are yet to be fetched. Their addresses need not be valid.
class HostLines {
 public:
  void add_line(const void* address) { lines_.push(address); }
  void add(const void* start, size_t bytes) {
    const auto* first = static_cast<const char*>(start);
    const size_t skew = reinterpret_cast<uintptr_t>(start) % kHostLineBytes;
    for (size_t offset = 0; offset < skew + bytes; offset += kHostLineBytes)
      add_line(first + offset);
  }
  /// For an object that starts a line.
  template <class T>
  void add_whole(const T& object) {
    for (size_t offset = 0; offset < sizeof object; offset += kHostLineBytes)
      add_line(reinterpret_cast<const char*>(&object) + offset);
  }
  /// Of a long queue, a window uses only the front.
  template <class Items>
  void add_items(const Items& items) {
    constexpr size_t kMostBytes = 16384;
    add(std::to_address(items.begin()), std::min(std::span(items).size_bytes(), kMostBytes));
  }
  /// For one that does not branch into records.
  void add_trail(const Trail* trail) {
    if (trail != nullptr) add(trail, Trail::kBytes);
    for (; trail != nullptr; trail = trail->leads[0].record()) {
      for (const Trail::Lead lead : trail->leads) {
        if (lead.address() != nullptr) add(lead.address(), Trail::kBytes - 1);
      }
    }
  }

  /// False if too few are left.
  bool fetch_some() {
    if (lines_.size() < fetched_ + kAtOnce) return false;
    for (size_t i = 0; i < kAtOnce; ++i) prefetch(lines_.begin()[fetched_ + i]);
    fetched_ += kAtOnce;
    return true;
  }
  void fetch_rest() {
    while (fetch_some()) {
    }
  }

  [[nodiscard]] size_t size() const { return lines_.size(); }
  /// Keeps the first `count`, to be fetched again.
  void restart(size_t count) {
    lines_.truncate(count);
    fetched_ = 0;
  }

 private:
  /// About what memory can bring in the time of a tick.
  static constexpr size_t kAtOnce = 8;

  Ring<const void*> lines_;
  size_t fetched_ = 0;
};

}  // namespace warpsim
