#include "isa/eight_bits.h"

namespace warpsim {

uint8_t to_eight_bits(Element element, const Real& value, bool relu) {
  if (value.is_nan()) return 0x7f;
  if (value.negative && relu) return 0;
  const bool precise = element == Element::kE4m3;
  // Under one more bit of exponent, and scaled to match, e4m3's top binade is finite.
  Real magnitude = value;
  magnitude.negative = false;
  magnitude.exponent -= precise ? 8 : 0;
  const uint64_t bits = encode({5, precise ? 3 : 2}, magnitude, Rounding::kNearestEven, false);
  return static_cast<uint8_t>((value.negative ? 0x80 : 0) |
                              std::min<uint64_t>(bits, precise ? 0x7e : 0x7b));
}

}  // namespace warpsim
