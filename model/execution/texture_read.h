#pragma once

#include <span>
#include <vector>

#include "execution/accessor.h"
#include "isa/texel_values.h"
#include "isa/texture_use.h"

namespace warpsim {

/// One warp's kTexture, from its coordinates to its results.
class TextureRead {
 public:
  /// Lists the texels. False if it raised a fault.
  bool plan(Accessor& accessor, const Instruction& instruction, const Operands& operands,
            LaneMask lanes);
  [[nodiscard]] bool reads_texels() const { return use_.reads_texels(); }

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
    /// Of a surface access; 0 if it is dropped.
    uint64_t address = 0;
    uint16_t first_texel = 0;
    uint16_t texel_count = 0;
  };

  std::span<Texel> texels_of(const Lane& lane) {
    return {texels_.data() + lane.first_texel, lane.texel_count};
  }
  void list_texels(const Texture& texture, const TexelCoordinates& at);
  bool locate(Accessor& accessor, const Instruction& instruction, uint32_t lane,
              const TexelCoordinates& at);
  TexelValue results_of(const Lane& lane);

  LaneMask lanes_ = 0;
  TextureUse use_;
  uint8_t result_count_ = 0;
  std::array<Lane, kWarpSize> by_lane_{};
  std::vector<Texel> texels_;
};

}  // namespace warpsim
