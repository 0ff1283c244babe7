#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "config/gpu_config.h"
#include "config/hash_masks.h"
#include "hardware/memory/address_map.h"
#include "hardware/memory/cache_tags.h"

namespace warpsim {

/// Says which set of a cache a line lies in. A hash may spread strides over the sets. The lines of
/// each aligned run of as many as there are sets then still have a set each.
class SetIndex {
 public:
  /// `map` is that of a slice of L2, and null for a cache that may hold any line.
  SetIndex(const CacheConfig& config, CacheTags& tags, const AddressMap* map)
      : tags_(tags), map_(map), hashed_(config.hashed) {
    if (!std::has_single_bit(tags.sets().value())) return;
    const std::vector<uint32_t> masks = parse_hash_masks(config.hash_masks);
    std::ranges::copy(masks, masks_.begin());
    mask_count_ = low_word(masks.size());
  }

  /// See CacheTags::set_of.
  size_t operator()(uint64_t line) const {
    const uint64_t index = (map_ != nullptr ? map_->within_partition(line) : line) / kLineBytes;
    return tags_.set_of(hashed_ ? hash(index) : index);
  }

 private:
  static constexpr uint32_t kHalf = kMostHashMasks / 2;

  [[nodiscard]] uint64_t hash(uint64_t index) const {
    const uint64_t run = index / tags_.sets();
    if (mask_count_ == 0) return index + scramble(run);
    index ^= sum_of_masks(low_word(run), 0);
    return mask_count_ > kHalf ? index ^ sum_of_masks(low_word(run), kHalf) : index;
  }

  /// Of half of them, those whose bits are set.
  [[nodiscard]] uint32_t sum_of_masks(uint32_t bits, uint32_t first) const {
    uint32_t sum = 0;
    // Unrolled any further, it would not be made of vector instructions.
#pragma GCC unroll 4
    for (uint32_t i = first; i < first + kHalf; ++i)
      sum ^= either((bits & kLaneBits[i]) != 0, masks_[i], 0U);
    return sum;
  }

  CacheTags& tags_;
  const AddressMap* map_;
  bool hashed_;
  uint32_t mask_count_ = 0;
  std::array<uint32_t, kMostHashMasks> masks_{};
};

}  // namespace warpsim
