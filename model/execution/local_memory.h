#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "isa/lanes.h"

namespace warpsim {

/// The local memory of one warp. It takes host memory piece by piece, as the lanes touch it, so a
/// high limit on the stack costs nothing.
class LocalMemory {
 public:
  /// Valid for any access that is aligned to its size.
  uint8_t* at(uint32_t lane, uint32_t offset) {
    const size_t index = offset / kPieceBytes;
    if (index >= pieces_.size()) pieces_.resize(index + 1);
    if (!pieces_[index]) pieces_[index] = std::make_unique<Piece>();
    return &(*pieces_[index])[lane][offset % kPieceBytes];
  }

  void clear() {
    for (const auto& piece : pieces_) {
      if (piece) *piece = {};
    }
  }

 private:
  static constexpr uint32_t kPieceBytes = 128;
  using Piece = std::array<std::array<uint8_t, kPieceBytes>, kWarpSize>;

  std::vector<std::unique_ptr<Piece>> pieces_;
};

}  // namespace warpsim
