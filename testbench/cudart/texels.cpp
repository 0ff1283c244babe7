#include "cudart/texels.h"

#include "cudart/runtime.h"
#include "support/error.h"

namespace warpsim::cudart {

Texture texel_format(const cudaChannelFormatDesc& format) {
  constexpr int kLastPackedKind = 31;
  if (format.f > cudaChannelFormatKindNone && format.f <= kLastPackedKind)
    throw UnsupportedError("packed and compressed texture formats are not supported");
  Texture texture;
  int before = format.x;
  for (const int bits : {format.x, format.y, format.z, format.w}) {
    require(bits == 0 || bits == before, cudaErrorInvalidChannelDescriptor);
    texture.channels += bits != 0 ? 1 : 0;
    before = bits;
  }
  const bool known_width =
      format.x == 16 || format.x == 32 || (format.x == 8 && format.f != cudaChannelFormatKindFloat);
  require(
      known_width && texture.channels != 3 && format.f >= 0 && format.f < cudaChannelFormatKindNone,
      cudaErrorInvalidChannelDescriptor);
  texture.channel_bytes = static_cast<uint32_t>(format.x / 8);
  texture.channel = static_cast<Texture::Channel>(format.f);
  return texture;
}

}  // namespace warpsim::cudart
