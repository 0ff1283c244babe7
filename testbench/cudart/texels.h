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
inline constexpr int kMaxVolumeSide = 16384;
/// A volume that is no surface may be deeper if it is narrower.
inline constexpr int kMaxDeepVolumeSide = 8192;
inline constexpr int kMaxDeepVolumeDepth = 32768;
inline constexpr int kMaxLayerSide = 32768;
inline constexpr int kMaxLayers = 2048;
inline constexpr int kMaxGatherSide = 32768;
inline constexpr int kMaxSurface1DWidth = 32768;
inline constexpr size_t kTextureAlignmentBytes = 512;
inline constexpr size_t kTexturePitchAlignmentBytes = 32;

/// A texture that has only its texel format set. Throws ApiError or UnsupportedError.
Texture texel_format(const cudaChannelFormatDesc& format);
/// One that also has the memory and shape of an array.
Texture texture_over(const cudaArray& array);

}  // namespace warpsim::cudart
