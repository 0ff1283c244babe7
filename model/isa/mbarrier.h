#pragma once

#include <cstdint>

#include "isa/lanes.h"

namespace warpsim {

// An mbarrier is 64 bits of shared memory. PTX leaves their layout open. Here they are, from the
// lowest: the arrivals that are pending, those that a phase expects, the bytes that are owed, and
// on top the parity of the phase.

inline constexpr uint32_t kArrivalBits = 20;
inline constexpr uint32_t kMostArrivals = (1U << kArrivalBits) - 1;

constexpr uint32_t phase_of(uint64_t barrier) { return static_cast<uint32_t>(barrier >> 63); }

/// `arrivals` and `bytes` may be negative.
constexpr uint64_t after_arrival(uint64_t barrier, uint32_t arrivals, uint32_t bytes, bool drop) {
  constexpr uint32_t kByteMask = (1U << 23) - 1;
  const uint64_t expected =
      (low_word(barrier >> kArrivalBits) - (drop ? arrivals : 0)) & kMostArrivals;
  const uint64_t owed = (low_word(barrier >> 2 * kArrivalBits) + bytes) & kByteMask;
  const uint64_t pending = (low_word(barrier) - arrivals) & kMostArrivals;
  const bool ends = pending == 0 && owed == 0;
  const uint64_t phase = phase_of(barrier) ^ (ends ? 1U : 0U);
  return phase << 63 | owed << 2 * kArrivalBits | expected << kArrivalBits |
         (ends ? expected : pending);
}

}  // namespace warpsim
