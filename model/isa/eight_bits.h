#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "isa/matrix/product.h"
#include "isa/soft_float.h"

namespace warpsim {

// e5m2 is the upper byte of an f16. e4m3 has no infinity, and its only NaN is all ones.

/// To nearest even, and at most the largest finite value.
uint8_t to_eight_bits(Element element, const Real& value, bool relu);

/// The f16 with the same value.
constexpr uint16_t from_eight_bits(Element element, uint32_t bits) {
  constexpr uint16_t kNanBits = 0x7fff;
  const uint32_t magnitude = bits & 0x7f;
  const uint32_t sign = (bits & 0x80) << 8;
  if (element == Element::kE5m2)
    return magnitude > 0x7c ? kNanBits : static_cast<uint16_t>(bits << 8);
  if (magnitude == 0x7f) return kNanBits;
  if (magnitude == 0) return static_cast<uint16_t>(sign);
  // A subnormal becomes normal. Its leading bit then adds itself to the exponent.
  const auto shift = static_cast<uint32_t>(std::max(std::countl_zero(magnitude) - 28, 0));
  return static_cast<uint16_t>(sign | ((magnitude << shift << 7) + ((8 - shift) << 10)));
}

}  // namespace warpsim
