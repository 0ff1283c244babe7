#pragma once

#include "isa/lanes.h"

namespace warpsim {

/// Bit i stands for sector i of a line.
using SectorMask = uint8_t;
inline constexpr uint32_t kSectorsPerLine = kLineBytes / kSectorBytes;
inline constexpr uint32_t kWordsPerSector = kSectorBytes / kWordBytes;

/// The sectors that some bytes of one line lie in.
constexpr SectorMask sectors_of(uint64_t address, uint32_t bytes) {
  return static_cast<SectorMask>(first_lanes(bytes / kSectorBytes)
                                 << address % kLineBytes / kSectorBytes);
}

/// The sectors of which any word is among `words`.
inline SectorMask sectors_with_any(uint32_t words) {
  uint32_t sectors = 0;
  for (uint32_t i = 0; i < kSectorsPerLine; ++i)
    sectors |= static_cast<uint8_t>(words >> i * kWordsPerSector) != 0 ? 1U << i : 0;
  return static_cast<SectorMask>(sectors);
}

/// Those of which every word is.
inline SectorMask whole_sectors(uint32_t words) {
  return static_cast<SectorMask>(sectors_with_any(~words) ^ first_lanes(kSectorsPerLine));
}

/// The aligned pieces of `piece_bytes` that hold any of `sectors`.
inline SectorMask widened(uint32_t sectors, uint32_t piece_bytes) {
  static_assert(kSectorsPerLine == 4);
  if (piece_bytes >= 2 * kSectorBytes) sectors |= (sectors & 0b0101) << 1 | (sectors & 0b1010) >> 1;
  if (piece_bytes >= 4 * kSectorBytes) sectors |= (sectors & 0b0011) << 2 | (sectors & 0b1100) >> 2;
  return static_cast<SectorMask>(sectors);
}

/// A bit for each of their words.
inline uint32_t words_of(SectorMask sectors) {
  uint32_t words = 0;
  for (const uint32_t sector : Bits(sectors))
    words |= first_lanes(kWordsPerSector) << sector * kWordsPerSector;
  return words;
}

constexpr SectorMask without(SectorMask sectors, SectorMask others) {
  return static_cast<SectorMask>(sectors & ~others);
}

/// Those that hold any of a line's bytes from `first` to before `end`.
constexpr SectorMask sectors_between(uint32_t first, uint32_t end) {
  return static_cast<SectorMask>(first_lanes(divide_up(end, kSectorBytes)) &
                                 ~first_lanes(first / kSectorBytes));
}

}  // namespace warpsim
