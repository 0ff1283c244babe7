#pragma once

#include "isa/texture.h"

// Where a surface access goes, and the sizes that txq and suq report, as on an H100.
namespace warpsim {

enum class OutOfRange : uint8_t { kTrap, kClamp, kZero };

struct SurfacePlace {
  /// A load that is dropped reads zeros.
  enum class Verdict : uint8_t { kMade, kDropped, kOutside, kMisaligned };

  Verdict verdict{};
  uint64_t address = 0;
};

/// x counts bytes.
SurfacePlace locate_in_surface(const Texture& surface, Geometry geometry, TexelCoordinates at,
                               uint32_t bytes, OutOfRange mode);

/// In texels. Layers are the axis after the last, and one that the object lacks has size 0.
uint32_t surface_size(const Texture& surface, size_t axis);
/// The same, but a 1-D array has one row.
uint32_t texture_size(const Texture& texture, size_t axis);

}  // namespace warpsim
