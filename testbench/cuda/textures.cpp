// Arrays, textures and surfaces.
#include <algorithm>
#include <array>

#include "cuda/driver_call.h"
#include "support/error.h"

namespace warpsim::cudart {
namespace {

struct ArrayFormat {
  CUarray_format format;
  int bits;
  cudaChannelFormatKind kind;
};

constexpr auto kArrayFormats = std::to_array<ArrayFormat>({
    {CU_AD_FORMAT_UNSIGNED_INT8, 8, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_UNSIGNED_INT16, 16, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_UNSIGNED_INT32, 32, cudaChannelFormatKindUnsigned},
    {CU_AD_FORMAT_SIGNED_INT8, 8, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_SIGNED_INT16, 16, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_SIGNED_INT32, 32, cudaChannelFormatKindSigned},
    {CU_AD_FORMAT_HALF, 16, cudaChannelFormatKindFloat},
    {CU_AD_FORMAT_FLOAT, 32, cudaChannelFormatKindFloat},
});

cudaChannelFormatDesc channels_of(CUarray_format format, unsigned count) {
  if (format > CU_AD_FORMAT_FLOAT)
    throw UnsupportedError("packed and compressed texture formats are not supported");
  const auto* found = std::ranges::find(kArrayFormats, format, &ArrayFormat::format);
  require(found != kArrayFormats.end() && (count == 1 || count == 2 || count == 4));
  const auto bits = [&](unsigned channel) { return channel < count ? found->bits : 0; };
  return {bits(0), bits(1), bits(2), bits(3), found->kind};
}

CUDA_ARRAY3D_DESCRIPTOR shape_of(const cudaArray& array) {
  const cudaChannelFormatDesc& channels = array.format;
  const auto* found = std::ranges::find_if(kArrayFormats, [&](const ArrayFormat& format) {
    return format.bits == channels.x && format.kind == channels.f;
  });
  const auto count =
      static_cast<unsigned>((channels.x + channels.y + channels.z + channels.w) / channels.x);
  return {array.extent.width, array.extent.height, array.extent.depth, found->format, count,
          array.flags};
}

struct Resource {
  cudaResourceDesc description{};
  cudaChannelFormatDesc channels{};
};

Resource resource_of(Runtime& runtime, const CUDA_RESOURCE_DESC* given) {
  require(given != nullptr);
  Resource resource{{static_cast<cudaResourceType>(given->resType), {}}};
  auto& place = resource.description.res;
  if (given->resType == CU_RESOURCE_TYPE_ARRAY) {
    place.array.array = given->res.array.hArray;
    resource.channels = runtime.context.arrays[place.array.array].format;
  } else if (given->resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& linear = given->res.linear;
    resource.channels = channels_of(linear.format, linear.numChannels);
    place.linear = {pointer_to(linear.devPtr), resource.channels, linear.sizeInBytes};
  } else if (given->resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto& plane = given->res.pitch2D;
    resource.channels = channels_of(plane.format, plane.numChannels);
    place.pitch2D = {pointer_to(plane.devPtr), resource.channels, plane.width, plane.height,
                     plane.pitchInBytes};
  }
  return resource;
}

cudaTextureDesc sampling_of(const CUDA_TEXTURE_DESC& given, const cudaChannelFormatDesc& channels) {
  cudaTextureDesc sampling{};
  std::ranges::transform(given.addressMode, sampling.addressMode, [](CUaddress_mode mode) {
    return static_cast<cudaTextureAddressMode>(mode);
  });
  std::ranges::copy(given.borderColor, sampling.borderColor);
  sampling.filterMode = static_cast<cudaTextureFilterMode>(given.filterMode);
  // The driver reads narrow integers as fractions unless it is told not to.
  const bool narrow = channels.f != cudaChannelFormatKindFloat && channels.x < 32;
  if (narrow && (given.flags & CU_TRSF_READ_AS_INTEGER) == 0)
    sampling.readMode = cudaReadModeNormalizedFloat;
  sampling.sRGB = (given.flags & CU_TRSF_SRGB) != 0 ? 1 : 0;
  sampling.normalizedCoords = (given.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0 ? 1 : 0;
  return sampling;
}

}  // namespace

extern "C" {

CUresult cuArray3DCreate_v2(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  cudaChannelFormatDesc channels{};
  const CUresult result = driver_call([&](Runtime& /*runtime*/) {
    require(shape != nullptr);
    channels = channels_of(shape->Format, shape->NumChannels);
  });
  if (result != CUDA_SUCCESS) return result;
  return as_result(cudaMalloc3DArray(array, &channels, {shape->Width, shape->Height, shape->Depth},
                                     shape->Flags));
}

CUresult cuArrayCreate_v2(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  if (shape == nullptr) return invalid_value();
  const CUDA_ARRAY3D_DESCRIPTOR flat{shape->Width,  shape->Height,      0,
                                     shape->Format, shape->NumChannels, 0};
  return cuArray3DCreate_v2(array, &flat);
}

CUresult cuArray3DGetDescriptor_v2(CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array) {
  return driver_call(
      [&](Runtime& runtime) { give(shape, shape_of(runtime.context.arrays[array])); });
}

CUresult cuArrayGetDescriptor_v2(CUDA_ARRAY_DESCRIPTOR* shape, CUarray array) {
  return driver_call([&](Runtime& runtime) {
    const CUDA_ARRAY3D_DESCRIPTOR whole = shape_of(runtime.context.arrays[array]);
    require(whole.Depth == 0);
    give(shape, {whole.Width, whole.Height, whole.Format, whole.NumChannels});
  });
}

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
                           const CUDA_TEXTURE_DESC* description,
                           const CUDA_RESOURCE_VIEW_DESC* view) {
  if (description == nullptr) return invalid_value();
  Resource converted;
  if (const CUresult result =
          driver_call([&](Runtime& runtime) { converted = resource_of(runtime, resource); }))
    return result;
  const cudaTextureDesc sampling = sampling_of(*description, converted.channels);
  return as_result(cudaCreateTextureObject(texture, &converted.description, &sampling,
                                           reinterpret_cast<const cudaResourceViewDesc*>(view)));
}

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource) {
  Resource converted;
  if (const CUresult result =
          driver_call([&](Runtime& runtime) { converted = resource_of(runtime, resource); }))
    return result;
  return as_result(cudaCreateSurfaceObject(surface, &converted.description));
}
}

}  // namespace warpsim::cudart
