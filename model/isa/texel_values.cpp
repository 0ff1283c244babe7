#include "isa/texel_values.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

// The roundings are those of an H100.
namespace warpsim {
namespace {

struct TexelFloat {
  int fraction_bits;
  int least_exponent;
  /// What a filter gives, as a float.
  uint32_t nan;
};
constexpr TexelFloat kHalfTexel{10, -14, 0x7fffe000};
constexpr TexelFloat kSingleTexel{23, -126, 0x7fffffff};

bool holds_floats(const Texture& texture) { return texture.channel == Texture::Channel::kFloat; }
bool holds_signs(const Texture& texture) { return texture.channel == Texture::Channel::kSigned; }

int magnitude_bits(const Texture& texture) {
  return 8 * static_cast<int>(texture.channel_bytes) - (holds_signs(texture) ? 1 : 0);
}

/// A NaN keeps its payload.
uint32_t widen_half(uint32_t half) {
  const uint32_t sign = (half & 0x8000) << 16;
  const uint32_t magnitude = half & 0x7fff;
  if (magnitude >= 0x7c00) return sign | 0x7f800000 | magnitude << 13;
  if (magnitude >= 0x400) return sign | ((magnitude << 13) + 0x38000000);
  return sign | std::bit_cast<uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
}

/// Rounds toward zero.
uint32_t narrow_to_half(uint32_t single) {
  const uint32_t sign = single >> 16 & 0x8000;
  const uint32_t magnitude = single & 0x7fffffff;
  if (magnitude >= 0x7f800000) {
    const uint32_t payload = magnitude >> 13 & 0x3ff;
    return sign | 0x7c00 | std::max(payload, magnitude > 0x7f800000 ? 1U : 0U);
  }
  if (magnitude >= 0x38800000) return sign | std::min((magnitude - 0x38000000) >> 13, 0x7bffU);
  return sign | static_cast<uint32_t>(std::bit_cast<float>(magnitude) * 0x1p24F);
}

/// The border's colour is first converted to the texture's format.
uint32_t stored_border(const Texture& texture, size_t channel) {
  const uint32_t given = texture.border[channel];
  if (holds_floats(texture)) return texture.channel_bytes == 2 ? narrow_to_half(given) : given;
  if (!texture.normalized_values) return given;
  const auto value = std::bit_cast<float>(given);
  if (std::isnan(value)) return 0;
  const int bits = magnitude_bits(texture);
  const double scale = 1 << (bits + 4);
  const double cut =
      std::trunc(std::clamp(value, holds_signs(texture) ? -1.0F : 0.0F, 1.0F) * scale);
  const double steps = std::ceil(std::abs(cut) / scale * ((1 << bits) - 1) - 0.5);
  return static_cast<uint32_t>(static_cast<int32_t>(std::copysign(steps, cut)));
}

/// Widened to a float or an integer of 32 bits.
uint32_t channel_word(const Texture& texture, const Texel& texel, size_t channel) {
  uint32_t raw = 0;
  if (texel.address == 0) {
    raw = stored_border(texture, channel);
  } else {
    std::memcpy(&raw, &texel.bytes[channel * texture.channel_bytes], texture.channel_bytes);
  }
  const uint32_t spare = 32 - 8 * texture.channel_bytes;
  if (holds_floats(texture)) return spare == 0 ? raw : widen_half(raw);
  return holds_signs(texture) ? static_cast<uint32_t>(static_cast<int32_t>(raw << spare) >> spare)
                              : raw << spare >> spare;
}

uint32_t normalized_word(int32_t value, int bits) {
  return std::bit_cast<uint32_t>(
      std::max(static_cast<float>(value) / static_cast<float>((1 << bits) - 1), -1.0F));
}

/// The result has 16 bits, whatever the texels have.
uint32_t filter_integers(const Texture& texture, std::span<const Texel> texels, size_t channel) {
  int32_t sum = 0;
  for (const Texel& texel : texels)
    sum += static_cast<int32_t>(channel_word(texture, texel, channel)) * texel.weight;
  const bool bytes = texture.channel_bytes == 1;
  if (bytes && holds_signs(texture))
    return normalized_word(sum + (((sum >> 4) + (sum >> 12) + 4) >> 3), 15);
  return normalized_word((sum * (bytes ? 257 : 1) + 128) >> 8, holds_signs(texture) ? 15 : 16);
}

int exponent_in(const TexelFloat& format, double value) {
  return value == 0 ? format.least_exponent : std::max(std::ilogb(value), format.least_exponent);
}

/// The weighted sum of finite values. Every step is exact in a double.
double blend(const TexelFloat& format, std::span<const Texel> texels,
             std::span<const double> values) {
  // The texels of a plane are aligned to its largest, and keep four bits more than that has.
  std::array exponents{format.least_exponent, format.least_exponent};
  for (size_t i = 0; i < texels.size(); ++i) {
    int& exponent = exponents[texels[i].behind ? 1 : 0];
    if (texels[i].weight != 0) exponent = std::max(exponent, exponent_in(format, values[i]));
  }
  std::array<double, 2> sums{};
  for (size_t i = 0; i < texels.size(); ++i) {
    const size_t plane = texels[i].behind ? 1 : 0;
    const int shift = format.fraction_bits + 4 - exponents[plane];
    sums[plane] += std::trunc(std::ldexp(values[i], shift)) * texels[i].weight;
  }
  // The two planes meet in an accumulator whose exponent moves in steps of four.
  const int common = ((std::max(exponents[0], exponents[1]) + 3) & ~3) - 3;
  const double total = std::floor(std::ldexp(sums[0], exponents[0] - common)) +
                       std::floor(std::ldexp(sums[1], exponents[1] - common));
  const double exact = std::ldexp(total, common - format.fraction_bits - 12);
  const int last_bit = exponent_in(format, exact) - format.fraction_bits;
  return std::ldexp(std::round(std::ldexp(exact, -last_bit)), last_bit);
}

float without_subnormal(float value) {
  return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value) : value;
}

/// The result has the precision of the texels.
uint32_t filter_floats(const Texture& texture, std::span<const Texel> texels, size_t channel) {
  const TexelFloat& format = texture.channel_bytes == 2 ? kHalfTexel : kSingleTexel;
  std::array<double, 8> values{};
  // Infinities, NaNs and the signs of zeros count even where a weight was rounded to 0.
  double plain_sum = -0.0;
  for (size_t i = 0; i < texels.size(); ++i) {
    values[i] = without_subnormal(std::bit_cast<float>(channel_word(texture, texels[i], channel)));
    plain_sum += values[i];
  }
  if (std::isnan(plain_sum)) return format.nan;
  const bool decided = std::isinf(plain_sum) || (plain_sum == 0 && std::signbit(plain_sum));
  const double result = decided ? plain_sum : blend(format, texels, values);
  return std::bit_cast<uint32_t>(without_subnormal(static_cast<float>(result)));
}

uint32_t filter_channel(const Texture& texture, std::span<const Texel> texels, size_t channel) {
  if (holds_floats(texture)) return filter_floats(texture, texels, channel);
  return texture.normalized_values ? filter_integers(texture, texels, channel)
                                   : channel_word(texture, texels[0], channel);
}

}  // namespace

TexelValue point_value(const Texture& texture, std::span<const Texel> texels) {
  TexelValue value{};
  for (size_t i = 0; i < texture.channels && !texels.empty(); ++i) {
    value[i] = channel_word(texture, texels[0], i);
    if (texture.normalized_values && !holds_floats(texture))
      value[i] = normalized_word(static_cast<int32_t>(value[i]), magnitude_bits(texture));
  }
  return value;
}

TexelValue filtered_value(const Texture& texture, std::span<const Texel> texels) {
  TexelValue value{};
  for (size_t i = 0; i < texture.channels && !texels.empty(); ++i)
    value[i] = filter_channel(texture, texels, i);
  return value;
}

/// Each passes through the filter alone.
TexelValue gathered_value(const Texture& texture, std::span<const Texel> texels, size_t channel) {
  TexelValue value{};
  for (size_t i = 0; i < texels.size() && channel < texture.channels; ++i)
    value[i] = filter_channel(texture, texels.subspan(i, 1), channel);
  return value;
}

}  // namespace warpsim
