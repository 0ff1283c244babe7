#include "isa/surface.h"

#include <algorithm>

namespace warpsim {

SurfacePlace locate_in_surface(const Texture& surface, Geometry geometry, TexelCoordinates at,
                               uint32_t bytes, OutOfRange mode) {
  using Verdict = SurfacePlace::Verdict;
  // Layers may be left out or added, and the first plane of a volume passes for a 2-D surface.
  const bool first_plane = axes_of(geometry) == 2 && surface.geometry == Geometry::k3D;
  if (axes_of(geometry) != axes_of(surface.geometry) && !first_plane) return {Verdict::kDropped};
  if (is_layered(geometry)) at[2] &= 0xffff;

  const auto row_bytes = static_cast<int64_t>(surface.row_bytes() / bytes * bytes);
  const std::array<int64_t, 3> lasts{row_bytes - bytes, surface.size[1] - 1, surface.planes - 1};
  TexelCoordinates inside{};
  for (size_t axis = 0; axis < at.size(); ++axis) {
    const int64_t coordinate = static_cast<int32_t>(at[axis]);
    inside[axis] = static_cast<uint32_t>(std::max<int64_t>(std::min(coordinate, lasts[axis]), 0));
  }
  const bool outside = inside != at || row_bytes == 0;
  if (outside && mode == OutOfRange::kTrap) return {Verdict::kOutside};
  if (at[0] % bytes != 0) return {Verdict::kMisaligned};
  if (outside && (mode == OutOfRange::kZero || row_bytes == 0)) return {Verdict::kDropped};
  const uint64_t row = surface.row_offset(inside[1], first_plane ? 0 : inside[2]);
  return {Verdict::kMade, surface.address + row + inside[0]};
}

uint32_t surface_size(const Texture& surface, size_t axis) {
  const uint32_t axes = axes_of(surface.geometry);
  if (axis < axes) return surface.size_along(axis);
  return axis == axes && is_layered(surface.geometry) ? surface.planes : 0;
}

uint32_t texture_size(const Texture& texture, size_t axis) {
  return axis == 1 && texture.geometry == Geometry::k1D ? 1 : surface_size(texture, axis);
}

}  // namespace warpsim
