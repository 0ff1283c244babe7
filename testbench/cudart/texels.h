#pragma once

#include <texture_types.h>

#include "isa/texture.h"

namespace warpsim::cudart {

/// The limits that the device reports: an H100's, on every chip.
inline constexpr int kMaxTextureWidth = 131072;
inline constexpr int kMaxTextureHeight = 65536;
inline constexpr int kMaxPitchedTextureHeight = 65000;
inline constexpr int kMaxTexturePitchBytes = 2097120;
inline constexpr int kMaxLinearTextureWidth = 1 << 28;
inline constexpr size_t kTextureAlignmentBytes = 512;
inline constexpr size_t kTexturePitchAlignmentBytes = 32;

/// A texture that has only its texel format set. Throws ApiError or UnsupportedError.
Texture texel_format(const cudaChannelFormatDesc& format);

}  // namespace warpsim::cudart
