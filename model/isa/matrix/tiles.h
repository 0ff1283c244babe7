#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "config/gpu_config.h"
#include "isa/lanes.h"
#include "isa/matrix/product.h"

namespace warpsim {

inline constexpr uint32_t kWarpgroupWarps = 4;

/// One warp's rows of A and all columns of B, each whole before the next.
struct MatrixTiles {
  std::array<uint8_t, size_t{16} * 32> a;
  std::array<uint8_t, size_t{256} * 64> b;
};

/// What a wgmma reads of shared memory. All four warps get B in one read.
inline uint32_t tile_bytes_of(const MatrixProduct& product) {
  const uint32_t a_bytes =
      product.a_in_shared ? kWarpgroupWarps * product.m * product.a_bytes() : 0;
  return a_bytes + product.n * product.b_bytes();
}

inline uint32_t tile_cycles_of(const MatrixProduct& product, const SharedMemoryConfig& shared) {
  return divide_up(tile_bytes_of(product), shared.banks * kWordBytes) * shared.pass_cycles;
}

/// Reads what the descriptors of a wgmma name, for the warp with this index in its block. Returns
/// an offset that lies beyond `shared`, if there is one.
std::optional<uint32_t> fetch_tiles(std::span<const uint8_t> shared, const MatrixProduct& product,
                                    const Row* sources, uint32_t warp, MatrixTiles& tiles);
/// The offset of each chunk that it reads.
std::vector<uint32_t> tile_chunks(const MatrixProduct& product, const Row* sources, uint32_t warp);

}  // namespace warpsim
