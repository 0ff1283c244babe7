#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace warpsim {

/// The shape of a texture or surface, and the shape that an instruction takes it to have.
enum class Geometry : uint8_t {
  k1D,
  k2D,
  k3D,
  kLayered1D,
  kLayered2D,
  /// Linear memory, which is fetched by index.
  kBuffer,
  /// A platform's textures do not say whether they are buffers, 1-D or 2-D.
  kFlat,
};

constexpr bool is_layered(Geometry geometry) {
  return geometry == Geometry::kLayered1D || geometry == Geometry::kLayered2D;
}

/// Not counting layers.
constexpr uint32_t axes_of(Geometry geometry) {
  if (geometry == Geometry::k3D) return 3;
  const bool is_row = geometry == Geometry::k1D || geometry == Geometry::kLayered1D ||
                      geometry == Geometry::kBuffer;
  return is_row ? 1 : 2;
}

/// A texture object, or a surface object, which has only its memory and shape.
struct Texture {
  enum class Channel : uint8_t { kSigned, kUnsigned, kFloat };
  enum class Edge : uint8_t { kWrap, kClamp, kMirror, kBorder };

  uint64_t address = 0;
  uint64_t pitch_bytes = 0;
  /// Width and height in texels. A 1-D texture has height 1.
  std::array<uint32_t, 2> size{};
  /// Its depth, or its layers.
  uint32_t planes = 1;
  Geometry geometry = Geometry::kFlat;
  uint32_t channels = 0;
  uint32_t channel_bytes = 0;
  Channel channel{};
  std::array<Edge, 3> edges{};
  /// Floats if a read gives floats, and else integers.
  std::array<uint32_t, 4> border{};
  bool normalized_coordinates = false;
  /// Integers read as floats of 0 to 1, or -1 to 1.
  bool normalized_values = false;
  bool linear_filter = false;

  [[nodiscard]] uint32_t size_along(size_t axis) const { return axis < 2 ? size[axis] : planes; }
  [[nodiscard]] uint32_t texel_bytes() const { return channels * channel_bytes; }
  [[nodiscard]] uint64_t row_bytes() const { return uint64_t{size[0]} * texel_bytes(); }
  [[nodiscard]] uint64_t row_offset(uint32_t row, uint32_t plane) const {
    return (uint64_t{plane} * size[1] + row) * pitch_bytes;
  }
  [[nodiscard]] uint64_t bytes() const { return row_offset(size[1] - 1, planes - 1) + row_bytes(); }
};

/// x, y, and z or the layer, as they lie in registers. Those that an instruction lacks are 0.
using TexelCoordinates = std::array<uint32_t, 3>;

/// The filter's weights have 8 bits of fraction.
inline constexpr int32_t kWholeWeight = 256;

/// One texel that a read needs.
struct Texel {
  /// 0 for the border.
  uint64_t address = 0;
  /// It may have been rounded to 0.
  uint16_t weight = kWholeWeight;
  /// It lies in the second plane of a trilinear filter.
  bool behind = false;
  /// What lies at the address, which the reader fills in.
  std::array<uint8_t, 16> bytes{};
};

// These append the texels of one thread's read. They append none where silicon reads zeros: if the
// texture is not of that geometry, or if whole coordinates lie outside it.

/// At whole coordinates.
void list_fetched_texel(const Texture& texture, Geometry geometry, const TexelCoordinates& at,
                        std::vector<Texel>& texels);
/// At floating-point coordinates. As on silicon, a 1-D texture without layers is sampled at y = 0,
/// so a linear filter blends it with a border above.
void list_sampled_texels(const Texture& texture, Geometry geometry, const TexelCoordinates& at,
                         std::vector<Texel>& texels);
/// The four that a bilinear filter would blend, in the order of tld4's results.
void list_gathered_texels(const Texture& texture, Geometry geometry, const TexelCoordinates& at,
                          std::vector<Texel>& texels);

}  // namespace warpsim
