#pragma once

#include "hardware/protocol/memory_request.h"

namespace warpsim {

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

constexpr SectorMask without(SectorMask sectors, SectorMask others) {
  return static_cast<SectorMask>(sectors & ~others);
}

}  // namespace warpsim
