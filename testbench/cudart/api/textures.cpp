#include <bit>
#include <climits>

#include "config/error.h"
#include "cudart/copy.h"

namespace warpsim::cudart {
namespace {

/// A texture that has only its texel format set.
Texture texel_format(const cudaChannelFormatDesc& format) {
  if (format.f > cudaChannelFormatKindNone)
    throw UnsupportedError("packed and compressed texture formats are not supported");
  Texture texture;
  for (const int bits : {format.x, format.y, format.z, format.w}) {
    require(bits == 0 || bits == format.x, cudaErrorInvalidChannelDescriptor);
    texture.channels += bits != 0 ? 1 : 0;
  }
  const bool known_width =
      format.x == 16 || format.x == 32 || (format.x == 8 && format.f != cudaChannelFormatKindFloat);
  require(known_width && texture.channels != 3 && format.f >= 0 &&
              format.f != cudaChannelFormatKindNone,
          cudaErrorInvalidChannelDescriptor);
  texture.channel_bytes = static_cast<uint32_t>(format.x / 8);
  texture.channel = static_cast<Texture::Channel>(format.f);
  return texture;
}

Texture texture_over(const cudaChannelFormatDesc& format, uint64_t address, size_t width,
                     size_t height, size_t pitch) {
  require(width != 0 && height != 0 && width <= INT_MAX && height <= INT_MAX && pitch <= UINT_MAX);
  Texture texture = texel_format(format);
  texture.address = address;
  texture.size = {low_word(width), low_word(height)};
  texture.pitch_bytes = pitch;
  return texture;
}

Texture texture_over(Runtime& runtime, const cudaResourceDesc& resource) {
  switch (resource.resType) {
    case cudaResourceTypeArray: {
      const cudaArray& array = runtime.context.arrays[resource.res.array.array];
      return texture_over(array.format, array.address, array.width, array.height, array.row_bytes);
    }
    case cudaResourceTypeLinear: {
      const auto& linear = resource.res.linear;
      return texture_over(linear.desc, address_of(linear.devPtr),
                          linear.sizeInBytes / texel_format(linear.desc).texel_bytes(), 1, 0);
    }
    case cudaResourceTypePitch2D: {
      const auto& plane = resource.res.pitch2D;
      return texture_over(plane.desc, address_of(plane.devPtr), plane.width, plane.height,
                          plane.pitchInBytes);
    }
    default:
      throw UnsupportedError("mipmapped textures are not supported");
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
  for (size_t axis = 0; axis < texture.edges.size(); ++axis) {
    require(description.addressMode[axis] >= 0 &&
            description.addressMode[axis] <= cudaAddressModeBorder);
    texture.edges[axis] = static_cast<Texture::Edge>(description.addressMode[axis]);
  }
  for (size_t i = 0; i < texture.channels; ++i)
    texture.border[i] = std::bit_cast<uint32_t>(description.borderColor[i]);
}

/// An array is rows without padding, so copies to it are ordinary ones.
Rows array_rows(Runtime& runtime, cudaArray_const_t handle, size_t x_bytes, size_t y,
                size_t width = 0) {
  const cudaArray& array = runtime.context.arrays[handle];
  require(x_bytes < array.row_bytes && y < array.height && width <= array.row_bytes - x_bytes);
  return {pointer_to(array.address + y * array.row_bytes + x_bytes), array.row_bytes};
}

}  // namespace

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned /*flags*/) {
  return device_call([&](Runtime& runtime) {
    require(array != nullptr && format != nullptr && width != 0 && width <= INT_MAX / 16 &&
            height <= INT_MAX);
    const size_t row_bytes = width * texel_format(*format).texel_bytes();
    const size_t rows = std::max<size_t>(height, 1);
    const Allocation* allocation =
        runtime.memory().allocate(row_bytes * rows, MemoryKind::kDevice, true);
    require(allocation != nullptr, cudaErrorMemoryAllocation);
    *array =
        runtime.context.arrays.add({*format, width, rows, row_bytes, allocation->region.address});
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return device_call([&](Runtime& runtime) {
    if (array == nullptr) return;
    runtime.memory().release(*runtime.memory().find(runtime.context.arrays[array].address));
    runtime.context.arrays.remove(array);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return device_call([&](Runtime& runtime) { give(format, runtime.context.arrays[array].format); });
}

cudaError_t cudaMemcpyToArray(cudaArray_t array, size_t x_bytes, size_t y, const void* from,
                              size_t bytes, cudaMemcpyKind kind) {
  return device_call([&](Runtime& runtime) {
    copy_bytes(runtime, array_rows(runtime, array, x_bytes, y).pointer, from, bytes, kind, true);
  });
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t array, size_t x_bytes, size_t y,
                                size_t bytes, cudaMemcpyKind kind) {
  return device_call([&](Runtime& runtime) {
    copy_bytes(runtime, to, array_rows(runtime, array, x_bytes, y).pointer, bytes, kind, true);
  });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t array, size_t x_bytes, size_t y, const void* from,
                                size_t from_pitch, size_t width, size_t height,
                                cudaMemcpyKind kind) {
  return device_call([&](Runtime& runtime) {
    copy_rows(runtime, array_rows(runtime, array, x_bytes, y, width), {from, from_pitch}, width,
              height, kind, true);
  });
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t to_pitch, cudaArray_const_t array,
                                  size_t x_bytes, size_t y, size_t width, size_t height,
                                  cudaMemcpyKind kind) {
  return device_call([&](Runtime& runtime) {
    copy_rows(runtime, {to, to_pitch}, array_rows(runtime, array, x_bytes, y, width), width, height,
              kind, true);
  });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* description,
                                    const cudaResourceViewDesc* view) {
  return device_call([&](Runtime& runtime) {
    require(texture != nullptr && resource != nullptr && description != nullptr);
    if (view != nullptr) throw UnsupportedError("resource views of textures are not supported");
    Texture made = texture_over(runtime, *resource);
    // Linear memory is only ever fetched by index, so its filter means nothing.
    cudaTextureDesc effective = *description;
    if (resource->resType == cudaResourceTypeLinear) effective.filterMode = cudaFilterModePoint;
    apply_description(effective, made);
    require(runtime.memory().map().locate(made.address, made.bytes()) != nullptr);
    *texture = ++runtime.context.textures_made;
    runtime.device().services().textures[*texture] = made;
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return device_call(
      [&](Runtime& runtime) { runtime.device().services().textures.erase(texture); });
}
}

}  // namespace warpsim::cudart
