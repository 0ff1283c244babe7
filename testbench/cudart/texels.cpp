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

Texture texture_over(const cudaArray& array) {
  Texture texture = texel_format(array.format);
  texture.address = array.address;
  texture.pitch_bytes = array.row_bytes();
  texture.size = {low_word(array.extent.width), low_word(array.rows())};
  texture.planes = low_word(array.planes());
  const bool has_rows = array.extent.height != 0;
  if ((array.flags & cudaArrayLayered) != 0) {
    texture.geometry = has_rows ? Geometry::kLayered2D : Geometry::kLayered1D;
  } else if (array.extent.depth != 0) {
    texture.geometry = Geometry::k3D;
  } else {
    texture.geometry = has_rows ? Geometry::k2D : Geometry::k1D;
  }
  return texture;
}

}  // namespace warpsim::cudart
