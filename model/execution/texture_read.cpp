#include "execution/texture_read.h"

#include <fmt/format.h>

#include "isa/surface.h"

namespace warpsim {
namespace {

TexelCoordinates coordinates_of_lane(const Instruction& instruction, const Operands& operands,
                                     Geometry geometry, uint32_t lane) {
  TexelCoordinates at{};
  for (size_t i = kFirstDataSource; i < instruction.source_count; ++i)
    at[i - kFirstDataSource] = (*operands.sources[i])[lane];
  if (geometry == Geometry::kLayered1D) std::swap(at[1], at[2]);
  return at;
}

std::string describe_surface_access(const Texture& surface, Geometry geometry,
                                    const TexelCoordinates& at, uint32_t bytes) {
  const auto number = [&](size_t axis) { return static_cast<int32_t>(at[axis]); };
  std::string text = fmt::format("surface access of {} bytes at byte {} of {}", bytes, number(0),
                                 surface.row_bytes());
  if (axes_of(geometry) > 1) text += fmt::format(", row {} of {}", number(1), surface.size[1]);
  if (is_layered(geometry) || geometry == Geometry::k3D) {
    text += fmt::format(", {} {} of {}", is_layered(geometry) ? "layer" : "plane", number(2),
                        surface.planes);
  }
  return text;
}

}  // namespace

bool TextureRead::plan(Accessor& accessor, const Instruction& instruction, const Operands& operands,
                       LaneMask lanes) {
  const Launch& launch = accessor.launch();
  lanes_ = lanes;
  use_ = TextureUse::of(instruction.operation.variant);
  result_count_ = instruction.destination_count;
  texels_.clear();
  const bool locates = use_.kind == TextureUse::Kind::kLocate;
  for (const uint32_t lane : Bits(lanes)) {
    const auto found = launch.services->textures.find(
        join_words((*operands.sources[0])[lane], (*operands.sources[1])[lane]));
    const Texture* texture = found != launch.services->textures.end() ? &found->second : nullptr;
    const Region* region =
        texture != nullptr ? accessor.region_of(instruction, texture->address) : nullptr;
    if (region == nullptr || !region->holds(texture->address, texture->bytes())) {
      const bool of_surface = locates || use_.kind == TextureUse::Kind::kSurfaceSize;
      return accessor.reject(instruction, lane,
                             fmt::format("the {} object, or its memory, does not exist",
                                         of_surface ? "surface" : "texture"));
    }
    const TexelCoordinates at = coordinates_of_lane(instruction, operands, use_.geometry, lane);
    const size_t first = texels_.size();
    list_texels(*texture, at);
    by_lane_[lane] = {texture, region, 0, static_cast<uint16_t>(first),
                      static_cast<uint16_t>(texels_.size() - first)};
    if (locates && !locate(accessor, instruction, lane, at)) return false;
  }
  return true;
}

void TextureRead::list_texels(const Texture& texture, const TexelCoordinates& at) {
  if (use_.kind == TextureUse::Kind::kSample) {
    list_sampled_texels(texture, use_.geometry, at, texels_);
  } else if (use_.kind == TextureUse::Kind::kFetch) {
    list_fetched_texel(texture, use_.geometry, at, texels_);
  } else if (use_.kind == TextureUse::Kind::kGather) {
    list_gathered_texels(texture, use_.geometry, at, texels_);
  }
}

/// False if it raised a fault.
bool TextureRead::locate(Accessor& accessor, const Instruction& instruction, uint32_t lane,
                         const TexelCoordinates& at) {
  using Verdict = SurfacePlace::Verdict;
  const Texture& surface = *by_lane_[lane].texture;
  const uint32_t bytes = instruction.access.bytes();
  const SurfacePlace place =
      locate_in_surface(surface, use_.geometry, at, bytes, static_cast<OutOfRange>(use_.choice));
  const auto describe = [&] { return describe_surface_access(surface, use_.geometry, at, bytes); };
  if (place.verdict == Verdict::kOutside || place.verdict == Verdict::kMisaligned) {
    const bool outside = place.verdict == Verdict::kOutside;
    accessor
        .raise(outside ? Fault::Kind::kIllegalAddress : Fault::Kind::kMisalignedAddress,
               instruction, lane)
        .detail = (outside ? "out-of-bounds " : "misaligned ") + describe();
    return false;
  }
  // The rows of an array have no padding here, so they are only as aligned as they are long.
  if (place.address % bytes != 0) {
    return accessor.reject(
        instruction, lane,
        fmt::format("a {} is not supported, as the rows are not a multiple of {} bytes", describe(),
                    bytes));
  }
  by_lane_[lane].address = place.address;
  return true;
}

TexelValue TextureRead::results_of(const Lane& lane) {
  const Texture& texture = *lane.texture;
  switch (use_.kind) {
    case TextureUse::Kind::kGather:
      return gathered_value(texture, texels_of(lane), use_.choice);
    case TextureUse::Kind::kLocate:
      return {low_word(lane.address), high_word(lane.address), lane.address != 0 ? 1U : 0U};
    case TextureUse::Kind::kTextureSize:
      return {texture_size(texture, use_.choice)};
    case TextureUse::Kind::kSurfaceSize:
      return {surface_size(texture, use_.choice)};
    default:
      return use_.kind == TextureUse::Kind::kSample && texture.linear_filter
                 ? filtered_value(texture, texels_of(lane))
                 : point_value(texture, texels_of(lane));
  }
}

void TextureRead::give_results(const Operands& operands) {
  for (const uint32_t lane : Bits(lanes_)) {
    const TexelValue value = results_of(by_lane_[lane]);
    for (size_t i = 0; i < result_count_; ++i) (*operands.destinations[i])[lane] = value[i];
  }
}

}  // namespace warpsim
