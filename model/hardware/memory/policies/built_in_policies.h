#pragma once

#include <algorithm>
#include <random>
#include <utility>
#include <vector>

#include "hardware/memory/address_map.h"
#include "warpsim/cache_policy.h"

namespace warpsim {

/// A value for each way of each set.
template <class Value>
class WayTable {
 public:
  WayTable(uint32_t sets, uint32_t ways) : ways_(ways), values_(size_t{sets} * ways) {}
  Value& at(uint32_t set, uint32_t way) { return values_[size_t{set} * ways_ + way]; }

 private:
  uint32_t ways_;
  std::vector<Value> values_;
};

class FirstInFirstOut final : public CachePolicy {
 public:
  FirstInFirstOut(uint32_t sets, uint32_t ways) : arrivals_(sets, ways) {}

  uint32_t victim(uint32_t set, std::span<const Candidate> candidates) override {
    const auto arrival = [this, set](const Candidate& line) { return arrivals_.at(set, line.way); };
    return std::ranges::min_element(candidates, {}, arrival)->way;
  }
  void on_insert(const CacheAccess& /*access*/, uint32_t set, uint32_t way) override {
    arrivals_.at(set, way) = ++inserted_;
  }

 private:
  WayTable<uint64_t> arrivals_;
  uint64_t inserted_ = 0;
};

class RandomReplacement final : public CachePolicy {
 public:
  explicit RandomReplacement(uint32_t seed) : random_(seed) {}

  uint32_t victim(uint32_t /*set*/, std::span<const Candidate> candidates) override {
    return candidates[random_() % candidates.size()].way;
  }

 private:
  std::mt19937 random_;
};

/// Static re-reference interval prediction, with two bits a line. A new line is expected later than
/// one that was used again, so a scan replaces its own lines first.
class StaticRrip final : public CachePolicy {
 public:
  StaticRrip(uint32_t sets, uint32_t ways) : intervals_(sets, ways) {}

  uint32_t victim(uint32_t set, std::span<const Candidate> candidates) override {
    const auto interval = [this, set](const Candidate& line) {
      return intervals_.at(set, line.way);
    };
    const uint32_t way = std::ranges::max_element(candidates, {}, interval)->way;
    const int ageing = kDistant - intervals_.at(set, way);
    for (const Candidate& line : candidates)
      intervals_.at(set, line.way) = static_cast<uint8_t>(interval(line) + ageing);
    return way;
  }
  void on_insert(const CacheAccess& /*access*/, uint32_t set, uint32_t way) override {
    intervals_.at(set, way) = kDistant - 1;
  }
  void on_reuse(const CacheAccess& /*access*/, uint32_t set, uint32_t way) override {
    intervals_.at(set, way) = 0;
  }

 private:
  static constexpr uint8_t kDistant = 3;

  WayTable<uint8_t> intervals_;
};

class BypassAll final : public CachePolicy {
 public:
  bool bypass(const CacheAccess& /*access*/, uint32_t /*set*/) override { return true; }
};

/// A line gets a way only if it has missed before, as far as a direct-mapped table of as many tags
/// as the cache has can tell. Data that is read once then replaces nothing.
class BypassFirst final : public CachePolicy {
 public:
  explicit BypassFirst(size_t lines) : missed_(lines, ~uint64_t{0}) {}

  bool bypass(const CacheAccess& access, uint32_t /*set*/) override {
    const uint64_t place = (access.line + scramble(access.line / missed_.size())) % missed_.size();
    return std::exchange(missed_[place], access.line) != access.line;
  }

 private:
  std::vector<uint64_t> missed_;
};

}  // namespace warpsim
