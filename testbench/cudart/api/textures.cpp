#include <bit>
#include <climits>

#include "cudart/runtime.h"
#include "cudart/texels.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

Texture texture_over_rows(const cudaChannelFormatDesc& format, Geometry geometry, uint64_t address,
                          size_t width, size_t height, size_t pitch) {
  require(width != 0 && height != 0 && width <= INT_MAX && height <= INT_MAX && pitch <= UINT_MAX);
  require(address % kTextureAlignmentBytes == 0);
  Texture texture = texel_format(format);
  texture.address = address;
  texture.size = {low_word(width), low_word(height)};
  texture.pitch_bytes = pitch;
  texture.geometry = geometry;
  return texture;
}

Texture texture_over_resource(Runtime& runtime, const cudaResourceDesc& resource) {
  switch (resource.resType) {
    case cudaResourceTypeArray:
      return texture_over(runtime.context.arrays[resource.res.array.array]);
    case cudaResourceTypeLinear: {
      const auto& linear = resource.res.linear;
      return texture_over_rows(linear.desc, Geometry::kBuffer, address_of(linear.devPtr),
                               linear.sizeInBytes / texel_format(linear.desc).texel_bytes(), 1, 0);
    }
    case cudaResourceTypePitch2D: {
      const auto& plane = resource.res.pitch2D;
      require(plane.width <= kMaxTextureWidth && plane.height <= kMaxPitchedTextureHeight &&
              plane.pitchInBytes <= kMaxTexturePitchBytes &&
              plane.pitchInBytes % kTexturePitchAlignmentBytes == 0);
      return texture_over_rows(plane.desc, Geometry::k2D, address_of(plane.devPtr), plane.width,
                               plane.height, plane.pitchInBytes);
    }
    case cudaResourceTypeMipmappedArray:
      throw UnsupportedError("mipmapped textures are not supported");
    default:
      throw ApiError{cudaErrorInvalidValue};
  }
}

void apply_description(const cudaTextureDesc& description, Texture& texture) {
  if (description.sRGB != 0) throw UnsupportedError("sRGB textures are not supported");
  const bool is_float = texture.channel == Texture::Channel::kFloat;
  texture.normalized_coordinates = description.normalizedCoords != 0;
  texture.normalized_values = description.readMode == cudaReadModeNormalizedFloat;
  texture.linear_filter = description.filterMode == cudaFilterModeLinear;
  require(!texture.normalized_values || texture.channel_bytes < 4, cudaErrorInvalidNormSetting);
  require(!texture.linear_filter || is_float || texture.normalized_values,
          cudaErrorInvalidFilterSetting);
  for (size_t axis = 0; axis < std::max(axes_of(texture.geometry), 2U); ++axis) {
    require(description.addressMode[axis] >= 0 &&
            description.addressMode[axis] <= cudaAddressModeBorder);
    texture.edges[axis] = static_cast<Texture::Edge>(description.addressMode[axis]);
  }
  for (size_t i = 0; i < texture.channels; ++i)
    texture.border[i] = std::bit_cast<uint32_t>(description.borderColor[i]);
}

}  // namespace

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* description,
                                    const cudaResourceViewDesc* view) {
  return device_call([&](Runtime& runtime) {
    require(texture != nullptr && resource != nullptr && description != nullptr);
    if (view != nullptr) throw UnsupportedError("resource views of textures are not supported");
    Texture made = texture_over_resource(runtime, *resource);
    // Linear memory is only ever fetched by index, so its filter means nothing.
    cudaTextureDesc effective = *description;
    if (resource->resType == cudaResourceTypeLinear) effective.filterMode = cudaFilterModePoint;
    apply_description(effective, made);
    require(runtime.memory().map().locate(made.address, made.bytes()) != nullptr);
    *texture = ++runtime.context.textures_made;
    runtime.device().services().textures[*texture] = made;
    runtime.context.textures[*texture] = {*resource, *description};
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return device_call([&](Runtime& runtime) {
    // Programs destroy one straight after the launch that uses it.
    runtime.drain();
    if (runtime.context.textures.erase(texture) != 0)
      runtime.device().services().textures.erase(texture);
  });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource,
                                             cudaTextureObject_t texture) {
  return device_call([&](Runtime& runtime) {
    require(runtime.context.textures.contains(texture));
    give(resource, runtime.context.textures[texture].first);
  });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* description,
                                            cudaTextureObject_t texture) {
  return device_call([&](Runtime& runtime) {
    require(runtime.context.textures.contains(texture));
    give(description, runtime.context.textures[texture].second);
  });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t* width, const cudaChannelFormatDesc* format,
                                                 int device) {
  return host_call([&](Runtime& /*runtime*/) {
    require_device(device);
    require(format != nullptr);
    texel_format(*format);
    give(width, kMaxLinearTextureWidth);
  });
}
}

}  // namespace warpsim::cudart
