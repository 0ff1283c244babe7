#include "driver/virtual_addresses.h"

#include <algorithm>
#include <bit>

namespace warpsim {
namespace {

/// Gaps narrow as a program allocates more, so that there is room for millions: 4 GiB at first,
/// 256 MiB after a thousand, and 2 MiB at the least.
uint64_t gap_after(uint64_t allocations) {
  constexpr uint64_t kWidestGapBytes = uint64_t{4} << 30;
  constexpr uint64_t kNarrowestGapBytes = uint64_t{2} << 20;
  constexpr uint64_t kWithWidestGap = 64;
  return std::max(kWidestGapBytes / std::bit_ceil(allocations / kWithWidestGap + 1),
                  kNarrowestGapBytes);
}

}  // namespace

std::optional<uint64_t> VirtualAddresses::choose(uint64_t physical, uint64_t bytes,
                                                 const MemoryMap& taken) {
  const uint64_t gap = gap_after(chosen_);
  for (uint64_t from : {next_, first_}) {
    while (true) {
      const uint64_t address = from + gap + (physical - from) % gap;
      if (address + bytes + gap > end_) break;
      const Region* neighbour = taken.find_or_next(from);
      if (neighbour == nullptr || neighbour->address >= address + bytes + gap) {
        next_ = address + bytes;
        ++chosen_;
        return address;
      }
      from = neighbour->address + neighbour->backed_bytes;
    }
  }
  return std::nullopt;
}

}  // namespace warpsim
