#pragma once

#include <cstdint>

namespace warpsim {

/// What a policy is told of a request for one line of L1 or of a slice of L2.
struct CacheAccess {
  static constexpr uint32_t kLineBytes = 128;
  static constexpr uint32_t kUnknown = ~uint32_t{0};

  enum class Kind : uint8_t {
    kRead,
    kWrite,
    kAtomic,
    kPrefetch,
    /// L2 keeps a copy of a line for the far part of the chip.
    kFarCopy,
  };

  uint64_t cycle = 0;
  /// Its physical address over kLineBytes. A slice of L2 numbers its own lines consecutively.
  uint64_t line = 0;
  Kind kind{};
  /// Of a thread's local memory.
  bool local = false;
  /// In L1, the slot of the warp that loads. In L2, a number for the SM or cache that asks.
  uint32_t source = kUnknown;
  /// Known for loads in L1.
  uint32_t pc = kUnknown;
};

}  // namespace warpsim
