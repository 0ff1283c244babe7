#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "isa/type.h"

namespace warpsim {

inline constexpr uint32_t kMaxTensorRank = 5;
/// Bulk copies and swizzles move no less.
inline constexpr uint32_t kChunkBytes = 16;

/// Where a byte of shared memory goes, if its rows of `span_bytes` are swizzled.
constexpr uint32_t swizzled(uint32_t offset, uint32_t span_bytes) {
  return offset ^ (offset >> 3 & (span_bytes - kChunkBytes));
}

/// What a CUtensorMap holds. CUDA leaves that open, but for its size. Kernels can fill one of zeros
/// field by field, and the numbers are those of tensormap.replace.
struct TensorMap {
  enum DataType : uint8_t {
    kU8,
    kU16,
    kU32,
    kS32,
    kU64,
    kS64,
    kF16,
    kF32,
    kFlushedF32,
    kF64,
    kBf16,
    kTf32,
    kFlushedTf32
  };

  uint64_t address = 0;
  /// CUTLASS clears a bit of this word, for the sake of some drivers.
  uint64_t unused = 0;
  /// In bytes, of the axes after the first.
  std::array<uint64_t, kMaxTensorRank - 1> strides{};
  /// 0 stands for 2^32.
  std::array<uint32_t, kMaxTensorRank> sizes{};
  std::array<uint32_t, kMaxTensorRank> box{};
  std::array<uint32_t, kMaxTensorRank> steps{};
  uint32_t last_axis = 0;
  uint32_t data_type = 0;
  uint32_t interleave = 0;
  uint32_t swizzle = 0;
  uint32_t fills_with_nan = 0;

  /// Why the hardware would not take it, if so. The rest are for one that it would.
  [[nodiscard]] std::optional<std::string> flaw() const;
  [[nodiscard]] Type type() const;
  [[nodiscard]] uint32_t span_bytes() const { return kChunkBytes << swizzle; }
  [[nodiscard]] uint32_t row_bytes() const { return box[0] * bytes_of(type()); }
  /// How many places of an axis, other than the first, a box takes.
  [[nodiscard]] uint32_t count_along(size_t axis) const {
    return (box[axis] - 1) / steps[axis] + 1;
  }
};
static_assert(sizeof(TensorMap) == 128);

}  // namespace warpsim
