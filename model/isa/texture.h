#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace warpsim {

struct Texture {
  enum class Channel : uint8_t { kSigned, kUnsigned, kFloat };
  enum class Edge : uint8_t { kWrap, kClamp, kMirror, kBorder };

  uint64_t address = 0;
  uint64_t pitch_bytes = 0;
  /// Width and height in texels. A 1-D texture has height 1.
  std::array<uint32_t, 2> size{};
  uint32_t channels = 0;
  uint32_t channel_bytes = 0;
  Channel channel{};
  std::array<Edge, 2> edges{};
  std::array<uint32_t, 4> border{};
  bool normalized_coordinates = false;
  /// Integers read as floats of 0 to 1, or -1 to 1.
  bool normalized_values = false;
  bool linear_filter = false;

  [[nodiscard]] uint32_t texel_bytes() const { return channels * channel_bytes; }
  [[nodiscard]] uint64_t bytes() const {
    return (size[1] - 1) * pitch_bytes + uint64_t{size[0]} * texel_bytes();
  }
};

/// One texel that a read needs.
struct Texel {
  /// 0 if it lies outside the texture.
  uint64_t address = 0;
  /// In 256ths.
  uint16_t weight = 0;
  /// Outside, it has the border's colour rather than zeros.
  bool border = false;
  /// What lies at the address, which the reader fills in.
  std::array<uint8_t, 16> bytes{};
};

/// The texel at whole coordinates.
Texel texel_at(const Texture& texture, int32_t x, int32_t y);

/// Appends the texels of a sample at floating-point coordinates. As on silicon, a 1-D texture is
/// sampled at y = 0, so a linear filter blends it with a border above.
void list_texels(const Texture& texture, std::array<float, 2> position, std::vector<Texel>& texels);

/// The value of the texels of one read.
std::array<uint32_t, 4> value_of(const Texture& texture, std::span<const Texel> texels,
                                 bool filtered);

}  // namespace warpsim
