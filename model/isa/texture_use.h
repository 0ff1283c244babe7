#pragma once

#include "isa/texture.h"

namespace warpsim {

/// The variant of a kTexture, which is whatever needs a texture or surface object. Its sources are
/// the handle and the coordinates, of which the layer comes last.
struct TextureUse {
  enum class Kind : uint8_t {
    // These read texels, and give four words.
    kSample,
    kFetch,
    kGather,
    /// Gives the address of a surface access of the instruction's size, and whether that is to be
    /// made. A global load, store or atomic follows.
    kLocate,
    kTextureSize,
    kSurfaceSize,
  };

  Kind kind{};
  Geometry geometry{};
  /// The channel that is gathered, an OutOfRange, or the axis whose size is asked for.
  uint8_t choice = 0;

  static constexpr TextureUse of(uint8_t variant) {
    return {static_cast<Kind>(variant >> 5), static_cast<Geometry>(variant >> 2 & 7),
            static_cast<uint8_t>(variant & 3)};
  }
  [[nodiscard]] constexpr uint8_t variant() const {
    return static_cast<uint8_t>(static_cast<int>(kind) << 5 | static_cast<int>(geometry) << 2 |
                                choice);
  }
  [[nodiscard]] constexpr bool reads_texels() const { return kind <= Kind::kGather; }
};

}  // namespace warpsim
