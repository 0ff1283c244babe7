#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace warpsim {

/// Knows the least of a fixed number of keys. Unlike a heap, it changes one with no branch that
/// depends on them.
class Tournament {
 public:
  static constexpr uint64_t kAbsent = ~uint64_t{0};

  explicit Tournament(size_t count = 1) : winners_(2 * std::bit_ceil(count), kAbsent) {}

  [[nodiscard]] uint64_t least() const { return winners_[1]; }

  void set(size_t index, uint64_t key) {
    size_t node = winners_.size() / 2 + index;
    for (; node != 1; node /= 2) {
      winners_[node] = key;
      key = std::min(key, winners_[node ^ 1]);
    }
    winners_[1] = key;
  }

 private:
  /// A tree: node n has the lesser of nodes 2n and 2n + 1, and the second half are the keys.
  std::vector<uint64_t> winners_;
};

}  // namespace warpsim
