#include "isa/matrix/tiles.h"

#include <cstring>

#include "isa/tensor_map.h"

namespace warpsim {
namespace {

/// A matrix in shared memory, which is made of blocks of 8 rows of one span.
class Descriptor {
 public:
  explicit Descriptor(const Row* words)
      : start_(field(words[0][0], 0)),
        leading_bytes_(field(words[0][0], 16)),
        stride_bytes_(field(words[1][0], 0)),
        span_bytes_(std::array{16U, 128U, 64U, 32U}[words[1][0] >> 30]),
        pattern_start_((words[1][0] >> 17 & 7) << 7) {}

  /// Copies `count` rows of A or columns of B from `first` on.
  std::optional<uint32_t> fetch(std::span<const uint8_t> shared, bool transposed, uint32_t first,
                                uint32_t count, uint32_t bytes, uint8_t* to) const {
    constexpr uint32_t kChunkHalves = kChunkBytes / 2;
    // A transposed matrix has 16-bit elements, and its rows in memory go along m or n.
    for (uint32_t row = 0; row < (transposed ? bytes / 2 : count); ++row) {
      for (uint32_t byte = 0; byte < (transposed ? 2 * count : bytes); byte += kChunkBytes) {
        const uint32_t offset = transposed ? offset_of(row, 2 * first + byte, true)
                                           : offset_of(first + row, byte, false);
        if (offset + kChunkBytes > shared.size()) return offset;
        if (!transposed) std::memcpy(to + size_t{row} * bytes + byte, &shared[offset], kChunkBytes);
        for (size_t i = 0; transposed && i < kChunkHalves; ++i)
          std::memcpy(to + (byte / 2 + i) * bytes + size_t{2} * row, &shared[offset + 2 * i], 2);
      }
    }
    return std::nullopt;
  }

  void list_chunks(bool transposed, uint32_t first, uint32_t count, uint32_t bytes,
                   std::vector<uint32_t>& offsets) const {
    for (uint32_t row = 0; row < (transposed ? bytes / 2 : count); ++row) {
      for (uint32_t byte = 0; byte < (transposed ? 2 * count : bytes); byte += kChunkBytes)
        offsets.push_back(transposed ? offset_of(row, 2 * first + byte, true)
                                     : offset_of(first + row, byte, false));
    }
  }

 private:
  static uint32_t field(uint32_t word, uint32_t position) {
    return (word >> position & 0x3fff) * kChunkBytes;
  }

  [[nodiscard]] uint32_t offset_of(uint32_t row, uint32_t byte, bool transposed) const {
    const bool swapped = transposed && span_bytes_ == kChunkBytes;
    const uint32_t offset =
        start_ + row / 8 * (swapped ? leading_bytes_ : stride_bytes_) + row % 8 * span_bytes_ +
        byte / span_bytes_ * (swapped ? stride_bytes_ : leading_bytes_) + byte % span_bytes_;
    return swizzled(offset - pattern_start_, span_bytes_) + pattern_start_;
  }

  uint32_t start_;
  uint32_t leading_bytes_;
  uint32_t stride_bytes_;
  uint32_t span_bytes_;
  uint32_t pattern_start_;
};

}  // namespace

std::optional<uint32_t> fetch_tiles(std::span<const uint8_t> shared, const MatrixProduct& product,
                                    const Row* sources, uint32_t warp, MatrixTiles& tiles) {
  const Row* a = sources + product.sum_words(product.c);
  if (product.a_in_shared) {
    if (const auto beyond =
            Descriptor(a).fetch(shared, product.a_transposed, warp % kWarpgroupWarps * product.m,
                                product.m, product.a_bytes(), tiles.a.data()))
      return beyond;
  }
  return Descriptor(a + product.a_words())
      .fetch(shared, product.b_transposed, 0, product.n, product.b_bytes(), tiles.b.data());
}

std::vector<uint32_t> tile_chunks(const MatrixProduct& product, const Row* sources, uint32_t warp) {
  const Row* a = sources + product.sum_words(product.c);
  std::vector<uint32_t> offsets;
  if (product.a_in_shared)
    Descriptor(a).list_chunks(product.a_transposed, warp % kWarpgroupWarps * product.m, product.m,
                              product.a_bytes(), offsets);
  Descriptor(a + product.a_words())
      .list_chunks(product.b_transposed, 0, product.n, product.b_bytes(), offsets);
  return offsets;
}

}  // namespace warpsim
