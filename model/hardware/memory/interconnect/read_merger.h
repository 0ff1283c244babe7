#pragma once

#include <array>

#include "hardware/protocol/memory_request.h"
#include "support/prefetch.h"

namespace warpsim {

/// The reads that a slice of L2 has in hand. Another for the same sectors shares the answer of one.
class ReadMerger {
 public:
  /// Each part of the chip merges its own SMs' reads. Only time depends on it, so the low bits of a
  /// line will do.
  static uint32_t key_of(const MemoryRequest& read) {
    return (low_word(read.line / kLineBytes * 2) | (read.far ? 1 : 0)) * 0x9e3779b1;
  }

  [[nodiscard]] bool merges(uint32_t key, SectorMask sectors, Cycle cycle) const {
    const Entry& entry = entries_[key >> kTagBits];
    return entry.tag == (key & kTagMask) &&
           static_cast<int32_t>(entry.end_cycle - low_word(cycle)) > 0 &&
           (sectors & ~entry.sectors) == 0;
  }
  void note(uint32_t key, SectorMask sectors, Cycle end_cycle) {
    entries_[key >> kTagBits] = {low_word(end_cycle), key & kTagMask, sectors};
  }
  void foresee(uint32_t key) const { prefetch(&entries_[key >> kTagBits]); }

 private:
  /// The rest of a key chooses the entry.
  static constexpr uint32_t kTagBits = 23;
  static constexpr uint32_t kTagMask = (1U << kTagBits) - 1;

  struct Entry {
    uint32_t end_cycle;
    uint32_t tag : kTagBits;
    SectorMask sectors;
  };

  std::array<Entry, size_t{1} << (32 - kTagBits)> entries_{};
};

}  // namespace warpsim
