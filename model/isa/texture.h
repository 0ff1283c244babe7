#pragma once

#include <array>
#include <cstdint>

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

struct Sample {
  std::array<uint32_t, 4> value{};
  /// Of the first texel read; 0 if only the border was.
  uint64_t address = 0;
};

/// The texel at whole coordinates, or zeros outside the texture. `texels` is the host memory
/// behind the texture's address.
Sample fetch_texel(const Texture& texture, const uint8_t* texels, int32_t x, int32_t y);

/// The addressed and filtered value at floating-point coordinates. As on silicon, a 1-D texture
/// is sampled at y = 0, so a linear filter blends it with a border above.
Sample sample_texture(const Texture& texture, const uint8_t* texels, std::array<float, 2> position);

}  // namespace warpsim
