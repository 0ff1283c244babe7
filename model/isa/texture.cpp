#include "isa/texture.h"

#include <algorithm>
#include <bit>
#include <cmath>

// Which texels a read takes, and with what weights. The roundings are those of an H100.
namespace warpsim {
namespace {

bool can_read_as(const Texture& texture, Geometry geometry) {
  const auto kind_of = [](Geometry shape) {
    return shape == Geometry::k1D || shape == Geometry::k2D || shape == Geometry::kLayered2D
               ? Geometry::kFlat
               : shape;
  };
  return kind_of(texture.geometry) == kind_of(geometry) ||
         (texture.geometry == Geometry::kFlat && geometry == Geometry::kBuffer);
}

/// Only normalised coordinates wrap or mirror.
Texture::Edge edge_along(const Texture& texture, size_t axis) {
  const Texture::Edge edge = texture.edges[axis];
  return edge == Texture::Edge::kBorder || texture.normalized_coordinates ? edge
                                                                          : Texture::Edge::kClamp;
}

/// Maps a texel index into the texture, or to -1 for the border.
int64_t apply_edge(const Texture& texture, size_t axis, int64_t index) {
  const int64_t size = texture.size_along(axis);
  const auto modulo = [](int64_t value, int64_t period) {
    return (value % period + period) % period;
  };
  switch (edge_along(texture, axis)) {
    case Texture::Edge::kBorder:
      return index >= 0 && index < size ? index : -1;
    case Texture::Edge::kClamp:
      return std::clamp<int64_t>(index, 0, size - 1);
    case Texture::Edge::kWrap:
      return modulo(index, size);
    default:
      index = modulo(index, 2 * size);
      return std::min(index, 2 * size - 1 - index);
  }
}

uint64_t address_of_texel(const Texture& texture, const TexelCoordinates& at) {
  return texture.address + texture.row_offset(at[1], at[2]) +
         uint64_t{at[0]} * texture.texel_bytes();
}

/// The bits of fraction that a normalised coordinate keeps. Large textures get more.
int coordinate_bits(const Texture& texture) {
  const uint32_t side = std::max(texture.size[0], texture.size[1]);
  const bool is_volume = texture.geometry == Geometry::k3D;
  const uint32_t depth = is_volume ? texture.planes : 1;
  const uint32_t large = is_volume || is_layered(texture.geometry) ? 16384 : 65536;
  if (std::max(side, depth) > large) return 23;
  // This step was measured to lie between depths of 2290 and 2306.
  return side > 8192 || depth > 2304 ? 22 : 21;
}

/// A filter measures from the centres of texels.
int64_t to_fixed_point(const Texture& texture, size_t axis, uint32_t word, bool filters) {
  const auto coordinate = std::bit_cast<float>(word);
  double texels = std::isnormal(coordinate) || std::isinf(coordinate) ? coordinate : 0;
  if (texture.normalized_coordinates) {
    // From 2^24 on a float is an even number, so it wraps and mirrors as that one does.
    const double scale = 1 << coordinate_bits(texture);
    texels = std::floor(std::clamp(texels, -0x1p24, 0x1p24) * scale) / scale;
    texels *= texture.size_along(axis);
  }
  texels = std::clamp(texels, -0x1p52, 0x1p52);
  const double scaled = filters ? (texels - 0.5) * kWholeWeight + 0.5 : texels * kWholeWeight;
  return static_cast<int64_t>(std::floor(scaled));
}

/// The 2 x 2 x 2 texels about a sample. An axis that is not sampled has no fraction.
class TexelCell {
 public:
  TexelCell(const Texture& texture, const TexelCoordinates& at, bool filters)
      : texture_(texture),
        axes_(texture.geometry == Geometry::k1D ? 2 : axes_of(texture.geometry)),
        layer_(std::min(at[2], texture.planes - 1)) {
    for (size_t axis = 0; axis < axes_; ++axis)
      position_[axis] = to_fixed_point(texture, axis, at[axis], filters);
  }

  /// Silicon clamps the position, not each texel, which shows in how the weights are rounded.
  void clamp_position() {
    for (size_t axis = 0; axis < axes_; ++axis) {
      const int64_t last = int64_t{texture_.size_along(axis) - 1} * kWholeWeight;
      if (edge_along(texture_, axis) == Texture::Edge::kClamp)
        position_[axis] = std::clamp<int64_t>(position_[axis], 0, last);
    }
  }

  [[nodiscard]] int32_t fraction(size_t axis) const {
    return static_cast<int32_t>(position_[axis] & (kWholeWeight - 1));
  }

  /// `corner` has a bit for each axis.
  [[nodiscard]] Texel texel(uint32_t corner) const {
    TexelCoordinates at{0, 0, layer_};
    for (size_t axis = 0; axis < axes_; ++axis) {
      const int64_t index =
          apply_edge(texture_, axis, (position_[axis] >> 8) + (corner >> axis & 1));
      if (index < 0) return {};
      at[axis] = static_cast<uint32_t>(index);
    }
    return {address_of_texel(texture_, at)};
  }

 private:
  const Texture& texture_;
  size_t axes_;
  uint32_t layer_;
  /// In 256ths of a texel.
  std::array<int64_t, 3> position_{};
};

/// A plane's weight is split between its columns, and then each column's between its rows.
std::array<int32_t, 4> split_weight(int32_t weight, int32_t x_fraction, int32_t y_fraction) {
  const auto part = [](int32_t whole, int32_t fraction) {
    return (whole * fraction + kWholeWeight / 2) / kWholeWeight;
  };
  const int32_t right = part(weight, x_fraction);
  const int32_t left = weight - right;
  const int32_t first = part(left, kWholeWeight - y_fraction);
  const int32_t last = part(right, y_fraction);
  return {first, right - last, left - first, last};
}

}  // namespace

void list_fetched_texel(const Texture& texture, Geometry geometry, const TexelCoordinates& at,
                        std::vector<Texel>& texels) {
  if (can_read_as(texture, geometry) && at[0] < texture.size[0] && at[1] < texture.size[1] &&
      at[2] < texture.planes) {
    texels.push_back({address_of_texel(texture, at)});
  }
}

void list_sampled_texels(const Texture& texture, Geometry geometry, const TexelCoordinates& at,
                         std::vector<Texel>& texels) {
  if (!can_read_as(texture, geometry)) return;
  TexelCell cell(texture, at, texture.linear_filter);
  if (!texture.linear_filter) {
    texels.push_back(cell.texel(0));
    return;
  }
  cell.clamp_position();
  uint32_t idle_axes = 0;
  for (size_t axis = 0; axis < at.size(); ++axis)
    idle_axes |= cell.fraction(axis) == 0 ? 1U << axis : 0;
  std::array<int32_t, 4> weights{};
  for (uint32_t corner = 0; corner < 8; ++corner) {
    if ((corner & idle_axes) != 0) continue;
    const bool behind = corner >= 4;
    if (corner % 4 == 0) {
      weights = split_weight(behind ? cell.fraction(2) : kWholeWeight - cell.fraction(2),
                             cell.fraction(0), cell.fraction(1));
    }
    Texel& texel = texels.emplace_back(cell.texel(corner));
    texel.weight = static_cast<uint16_t>(weights[corner % 4]);
    texel.behind = behind;
  }
}

void list_gathered_texels(const Texture& texture, Geometry geometry, const TexelCoordinates& at,
                          std::vector<Texel>& texels) {
  if (!can_read_as(texture, geometry)) return;
  const TexelCell cell(texture, at, true);
  for (const uint32_t corner : {2U, 3U, 1U, 0U}) texels.push_back(cell.texel(corner));
}

}  // namespace warpsim
