#pragma once

#include <span>

#include "isa/texture.h"

// What a read makes of its texels, once they have their bytes. No texels give zeros.
namespace warpsim {

using TexelValue = std::array<uint32_t, 4>;

/// The channels of the first.
TexelValue point_value(const Texture& texture, std::span<const Texel> texels);
/// The weighted sum of each channel.
TexelValue filtered_value(const Texture& texture, std::span<const Texel> texels);
/// One channel of each of four.
TexelValue gathered_value(const Texture& texture, std::span<const Texel> texels, size_t channel);

}  // namespace warpsim
