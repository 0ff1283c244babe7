#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "hardware/engine/host_cache.h"
#include "isa/lanes.h"

namespace warpsim {

/// The bytes of an SM's shared memory: those of each block, by the slots of its warps.
class BlockStorage {
 public:
  explicit BlockStorage(HostCache& host) {
    host.foresee([this](HostLines& lines) { list_busy_blocks(lines); });
  }
  BlockStorage(const BlockStorage&) = delete;
  BlockStorage& operator=(const BlockStorage&) = delete;

  /// For a new block, whose bytes are all 0. Its slots are in order.
  void give(std::span<const uint16_t> slots, uint32_t bytes) {
    blocks_.resize(std::max<size_t>(blocks_.size(), slots.back() + 1));
    storage_.resize(blocks_.size());
    std::vector<uint8_t>& block = storage_[slots.front()];
    block.assign(latest_bytes_ = bytes, 0);
    for (const uint16_t slot : slots) blocks_[slot] = block.data();
  }

  uint8_t* of(uint32_t slot) {
    busy_slots_ |= uint64_t{1} << slot % 64;
    return blocks_[slot];
  }

 private:
  /// Of a larger block, a window uses too little for the host to fetch it all.
  static constexpr uint32_t kMostListedBytes = 2048;

  void list_busy_blocks(HostLines& lines) {
    lines.add_items(blocks_);
    if (latest_bytes_ > kMostListedBytes) return;
    const uint8_t* last = nullptr;
    for (const uint32_t slot : Bits(std::exchange(busy_slots_, 0))) {
      if (std::exchange(last, blocks_[slot]) != blocks_[slot]) lines.add(last, latest_bytes_);
    }
  }

  std::vector<uint8_t*> blocks_;
  /// A block's is kept at its first slot.
  std::vector<std::vector<uint8_t>> storage_;
  /// Since they were last listed.
  uint64_t busy_slots_ = 0;
  uint32_t latest_bytes_ = 0;
};

}  // namespace warpsim
