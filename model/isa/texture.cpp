#include "isa/texture.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "isa/soft_float.h"

namespace warpsim {
namespace {

/// The filter's weights have 8 bits of fraction.
constexpr int64_t kWeightOne = 256;

uint32_t decode_channel(const Texture& texture, const uint8_t* data) {
  uint32_t raw = 0;
  std::memcpy(&raw, data, texture.channel_bytes);
  const uint32_t spare = 32 - 8 * texture.channel_bytes;
  if (texture.channel == Texture::Channel::kFloat) {
    if (spare == 0) return raw;
    return std::bit_cast<uint32_t>(
        static_cast<float>(to_double(decode(format_of(Type::kF16), raw))));
  }
  const bool is_signed = texture.channel == Texture::Channel::kSigned;
  const int64_t value = is_signed ? int64_t{static_cast<int32_t>(raw << spare) >> spare} : raw;
  if (!texture.normalized_values) return static_cast<uint32_t>(value);
  const auto largest = static_cast<float>(~0U >> (spare + (is_signed ? 1 : 0)));
  return std::bit_cast<uint32_t>(std::max(static_cast<float>(value) / largest, -1.0F));
}

/// Maps a texel index into the texture, or to -1 for the border.
int32_t apply_edge(const Texture& texture, size_t axis, int64_t index) {
  const int64_t size = texture.size[axis];
  const auto modulo = [](int64_t value, int64_t period) {
    return (value % period + period) % period;
  };
  const Texture::Edge edge = texture.edges[axis];
  if (edge == Texture::Edge::kBorder) {
    index = index >= 0 && index < size ? index : -1;
  } else if (edge == Texture::Edge::kClamp || !texture.normalized_coordinates) {
    index = std::clamp<int64_t>(index, 0, size - 1);
  } else if (edge == Texture::Edge::kWrap) {
    index = modulo(index, size);
  } else {
    index = modulo(index, 2 * size);
    index = std::min(index, 2 * size - 1 - index);
  }
  return static_cast<int32_t>(index);
}

Texel addressed_texel(const Texture& texture, int64_t x, int64_t y) {
  const int32_t column = apply_edge(texture, 0, x);
  const int32_t row = apply_edge(texture, 1, y);
  return column < 0 || row < 0 ? Texel{.border = true} : texel_at(texture, column, row);
}

std::array<uint32_t, 4> channels_of(const Texture& texture, const Texel& texel) {
  if (texel.border) return texture.border;
  std::array<uint32_t, 4> channels{};
  for (size_t i = 0; i < texture.channels && texel.address != 0; ++i)
    channels[i] = decode_channel(texture, &texel.bytes[i * texture.channel_bytes]);
  return channels;
}

/// A coordinate in 256ths of a texel. Filtering measures from texel centres.
int64_t to_fixed_point(const Texture& texture, size_t axis, float coordinate) {
  double texels = std::isnan(coordinate) ? 0 : coordinate;
  if (texture.normalized_coordinates) texels *= texture.size[axis];
  texels = std::clamp(texels, -0x1p40, 0x1p40);
  const double scaled =
      texture.linear_filter ? (texels - 0.5) * kWeightOne + 0.5 : texels * kWeightOne;
  return static_cast<int64_t>(std::floor(scaled));
}

}  // namespace

Texel texel_at(const Texture& texture, int32_t x, int32_t y) {
  const auto column = static_cast<uint32_t>(x);
  const auto row = static_cast<uint32_t>(y);
  if (column >= texture.size[0] || row >= texture.size[1]) return {};
  return {texture.address + row * texture.pitch_bytes + uint64_t{column} * texture.texel_bytes()};
}

void list_texels(const Texture& texture, std::array<float, 2> position,
                 std::vector<Texel>& texels) {
  const int64_t x = to_fixed_point(texture, 0, position[0]);
  const int64_t y = to_fixed_point(texture, 1, position[1]);
  if (!texture.linear_filter) {
    texels.push_back(addressed_texel(texture, x >> 8, y >> 8));
    return;
  }
  const int64_t right = x & (kWeightOne - 1);
  const int64_t below = y & (kWeightOne - 1);
  const int64_t both = (right * below + kWeightOne / 2) / kWeightOne;
  const std::array<int64_t, 4> weights{kWeightOne - right - below + both, right - both,
                                       below - both, both};
  for (int corner = 0; corner < 4; ++corner) {
    const int64_t weight = weights[static_cast<size_t>(corner)];
    if (weight == 0) continue;
    texels.push_back(addressed_texel(texture, (x >> 8) + corner % 2, (y >> 8) + corner / 2));
    texels.back().weight = static_cast<uint16_t>(weight);
  }
}

std::array<uint32_t, 4> value_of(const Texture& texture, std::span<const Texel> texels,
                                 bool filtered) {
  if (!filtered) return channels_of(texture, texels[0]);
  std::array<double, 4> sums{};
  for (const Texel& texel : texels) {
    const std::array<uint32_t, 4> channels = channels_of(texture, texel);
    const double weight = static_cast<double>(texel.weight) / kWeightOne;
    for (size_t i = 0; i < sums.size(); ++i) sums[i] += weight * std::bit_cast<float>(channels[i]);
  }
  std::array<uint32_t, 4> value{};
  for (size_t i = 0; i < sums.size(); ++i)
    value[i] = std::bit_cast<uint32_t>(static_cast<float>(sums[i]));
  return value;
}

}  // namespace warpsim
