#include "isa/tensor_map.h"

#include <fmt/format.h>

namespace warpsim {

Type TensorMap::type() const {
  using T = Type;
  constexpr std::array kByNumber{T::kU8,  T::kU16, T::kU32, T::kS32,  T::kU64,  T::kS64, T::kF16,
                                 T::kF32, T::kF32, T::kF64, T::kBf16, T::kTf32, T::kTf32};
  return kByNumber[data_type];
}

std::optional<std::string> TensorMap::flaw() const {
  constexpr uint64_t kMostBoxBytes = 228 << 10;
  if (last_axis >= kMaxTensorRank || data_type > kFlushedTf32 || swizzle > 3 || fills_with_nan > 1)
    return "its rank, type, swizzle or fill does not exist";
  if (interleave != 0) return "an interleaved layout is not supported";
  if (address % kChunkBytes != 0) return "its address is no multiple of 16";
  uint64_t box_bytes = 1;
  for (size_t axis = 0; axis <= last_axis; ++axis) {
    if (box[axis] - 1 >= 256 || steps[axis] - 1 >= 8)
      return fmt::format("axis {} has a box of {} and a step of {}", axis, box[axis], steps[axis]);
    if (axis != 0 && (strides[axis - 1] % kChunkBytes != 0 || strides[axis - 1] >> 40 != 0))
      return fmt::format("axis {} has a stride of {} bytes", axis, strides[axis - 1]);
    box_bytes *= axis == 0 ? row_bytes() : count_along(axis);
  }
  if (row_bytes() % kChunkBytes != 0 || (swizzle != 0 && row_bytes() > span_bytes()))
    return fmt::format("a row of its box has {} bytes", row_bytes());
  if (box_bytes > kMostBoxBytes) return fmt::format("its box has {} bytes", box_bytes);
  if (fills_with_nan != 0 && !is_float(type())) return "it fills integers with NaN";
  return std::nullopt;
}

}  // namespace warpsim
