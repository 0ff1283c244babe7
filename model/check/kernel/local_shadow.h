#pragma once

#include <unordered_map>
#include <vector>

#include "check/kernel/pointers.h"
#include "check/kernel/taints.h"

namespace warpsim {

/// By a word's place in memory: where the undefined value that was stored there came from.
using TaintOrigins = std::unordered_map<uint32_t, TaintOrigin>;

/// What the checker knows of a warp's local memory.
class LocalShadow {
 public:
  void clear() {
    words_.clear();
    origins.clear();
  }

  /// These take a bit for each byte, of an access that is aligned to its size.
  uint32_t unwritten(uint32_t lane, uint32_t offset, uint32_t bytes) {
    uint32_t written = 0;
    for (uint32_t done = 0; done < bytes; done += kWordBytes)
      written |= uint32_t{word(offset + done).written[lane]} << done;
    return ~written >> offset % kWordBytes & first_lanes(bytes);
  }
  void set_unwritten(uint32_t lane, uint32_t offset, uint32_t bytes, uint32_t unwritten) {
    for (uint32_t done = 0; done < bytes; done += kWordBytes) {
      uint8_t& written = word(offset + done).written[lane];
      const uint32_t shift = offset % kWordBytes;
      written = static_cast<uint8_t>((written | first_lanes(bytes) << shift) &
                                     ~(unwritten >> done << shift) & 0xf);
    }
  }
  /// For a new frame, in which an earlier call may have left anything.
  void forget(LaneMask lanes, uint32_t offset, uint32_t bytes) {
    const size_t end = std::min<size_t>(words_.size(), (offset + bytes) / kWordBytes);
    for (size_t index = divide_up(offset, kWordBytes); index < end; ++index) {
      for_each_lane(lanes, [&word = words_[index]](uint32_t lane) { word.written[lane] = 0; });
    }
    std::erase_if(origins, [&](const auto& entry) {
      return entry.first / kWarpSize * kWordBytes - offset < bytes &&
             (lanes & lane_bit(entry.first % kWarpSize)) != 0;
    });
  }
  Pointer& pointer(uint32_t offset) { return word(offset).pointer; }

  static uint32_t place_of(uint32_t lane, uint32_t offset) {
    return offset / kWordBytes * kWarpSize + lane;
  }
  TaintOrigins origins;

 private:
  struct Word {
    std::array<uint8_t, kWarpSize> written{};
    Pointer pointer;
  };

  Word& word(uint32_t offset) {
    if (offset / kWordBytes >= words_.size()) words_.resize(offset / kWordBytes + 1);
    return words_[offset / kWordBytes];
  }

  std::vector<Word> words_;
};

}  // namespace warpsim
