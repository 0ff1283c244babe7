#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

namespace warpsim {

struct SortKey {
  /// A cycle, and below that a rank.
  uint64_t order = 0;
  /// Where it was before the sort.
  size_t place = 0;
};

/// A stable sort, which is fastest where the cycles lie close together and each one's ranks are in
/// order already.
std::pmr::vector<SortKey> sorted_keys(std::span<const uint64_t> orders, uint32_t rank_bits,
                                      std::pmr::memory_resource& scratch);

}  // namespace warpsim
