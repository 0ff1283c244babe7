#include "execution/texture_read.h"

#include <bit>

namespace warpsim {

bool TextureRead::plan(Accessor& accessor, const Instruction& instruction, const Operands& operands,
                       LaneMask lanes) {
  const Launch& launch = accessor.launch();
  const bool has_y = instruction.source_count == kFirstDataSource + 2;
  lanes_ = lanes;
  samples_ = is_float(instruction.operation.source_type);
  texels_.clear();
  for (const uint32_t lane : Bits(lanes)) {
    const auto found = launch.services->textures.find(
        join_words((*operands.sources[0])[lane], (*operands.sources[1])[lane]));
    const Texture* texture = found != launch.services->textures.end() ? &found->second : nullptr;
    const Region* region =
        texture != nullptr ? accessor.region_of(instruction, texture->address) : nullptr;
    if (region == nullptr || !region->holds(texture->address, texture->bytes())) {
      accessor.raise(Fault::Kind::kIllegalInstruction, instruction, lane).detail =
          "the texture object, or its memory, does not exist";
      return false;
    }
    const uint32_t x = (*operands.sources[kFirstDataSource])[lane];
    const uint32_t y = has_y ? (*operands.sources[kFirstDataSource + 1])[lane] : 0;
    const size_t first = texels_.size();
    if (samples_) {
      list_texels(*texture, {std::bit_cast<float>(x), std::bit_cast<float>(y)}, texels_);
    } else {
      texels_.push_back(texel_at(*texture, static_cast<int32_t>(x), static_cast<int32_t>(y)));
    }
    by_lane_[lane] = {texture, region, static_cast<uint8_t>(first),
                      static_cast<uint8_t>(texels_.size() - first)};
  }
  return true;
}

void TextureRead::give_results(const Operands& operands) {
  for (const uint32_t lane : Bits(lanes_)) {
    const Lane& own = by_lane_[lane];
    const std::array<uint32_t, 4> value =
        value_of(*own.texture, texels_of(own), samples_ && own.texture->linear_filter);
    for (size_t i = 0; i < value.size(); ++i) (*operands.destinations[i])[lane] = value[i];
  }
}

}  // namespace warpsim
