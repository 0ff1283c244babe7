#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "isa/matrix/product.h"

namespace warpsim {

// How the H100's tensor cores round a sum of products. See docs/reference/tensor-cores.md.

inline constexpr uint32_t kStripColumns = 8;
inline constexpr uint32_t kMostDepth = 64;
inline constexpr uint32_t kMostTerms = 32;

/// The bits of eight neighbouring elements of a row of B, C or D.
using StripRow = std::array<uint32_t, kStripColumns>;

/// A value is significand * 2^exponent, with the exponent as its bits have it.
template <size_t kCount>
struct Factors {
  /// 0 for an infinity or a NaN.
  std::array<float, kCount> significands;
  std::array<int32_t, kCount> exponents;
  /// The significands, or else that infinity or NaN.
  std::array<float, kCount> kinds;
};

/// The stored values of a row of A, each with the row of B that it meets.
struct RowOfA {
  Factors<kMostTerms> factors;
  std::array<uint8_t, kMostTerms> depths;
  /// It is even.
  uint32_t count = 0;
  bool finite = true;

  void take(Element element, std::span<const uint32_t> bits);
};

/// Eight columns of B.
struct StripOfB {
  std::array<Factors<kStripColumns>, kMostDepth> rows;
  bool finite = true;

  void take(Element element, std::span<const StripRow> bits);
};

/// One pass through the tensor core, which keeps `kept_bits` below the largest exponent. `sums` are
/// kF16 or kF32.
void add_dot_products(const RowOfA& a, const StripOfB& b, Element sum, int kept_bits,
                      StripRow& sums);

}  // namespace warpsim
