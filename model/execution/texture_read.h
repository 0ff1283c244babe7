#pragma once

#include <span>
#include <vector>

#include "execution/accessor.h"

namespace warpsim {

/// One warp's kTexture, from its coordinates to its results. It takes the handle, and then one or
/// two coordinates.
class TextureRead {
 public:
  /// Lists the texels. False if it raised a fault.
  bool plan(Accessor& accessor, const Instruction& instruction, const Operands& operands,
            LaneMask lanes);

  /// Calls `visit(texel, region, bytes)` for each texel of some lanes that lies in memory.
  template <class Visit>
  void for_each_texel(LaneMask lanes, Visit visit) {
    for (const uint32_t lane : Bits(lanes & lanes_)) {
      const Lane& own = by_lane_[lane];
      for (Texel& texel : texels_of(own)) {
        if (texel.address != 0) visit(texel, *own.region, own.texture->texel_bytes());
      }
    }
  }

  /// For when every texel has its bytes.
  void give_results(const Operands& operands);

 private:
  struct Lane {
    const Texture* texture = nullptr;
    const Region* region = nullptr;
    uint8_t first_texel = 0;
    uint8_t texel_count = 0;
  };

  std::span<Texel> texels_of(const Lane& lane) {
    return {&texels_[lane.first_texel], lane.texel_count};
  }

  LaneMask lanes_ = 0;
  bool samples_ = false;
  std::array<Lane, kWarpSize> by_lane_{};
  std::vector<Texel> texels_;
};

}  // namespace warpsim
