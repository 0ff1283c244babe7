#include "isa/soft_float.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpsim {
namespace {

using Wide128 = __uint128_t;

constexpr Real kNotANumber{Real::Kind::kNan};
/// Leaves room for a carry above the 106 bits of a product, and for guard bits below them.
constexpr int kWorkingBits = 126;

int width_of(Wide128 value) {
  const auto high = static_cast<uint64_t>(value >> 64);
  return high != 0 ? 128 - std::countl_zero(high)
                   : 64 - std::countl_zero(static_cast<uint64_t>(value));
}

void widen(Real& value, int bits) {
  const int shift = bits - width_of(value.significand);
  value.significand <<= shift;
  value.exponent -= shift;
}

/// Whatever falls off the end sets the lowest bit.
Wide128 shift_sticky(Wide128 value, int count) {
  if (count >= 128) return value != 0 ? 1 : 0;
  const Wide128 kept = value >> count;
  return kept | (kept << count != value ? 1 : 0);
}

bool rounds_outward(Rounding rounding, bool negative) {
  return rounding == (negative ? Rounding::kDown : Rounding::kUp);
}

/// The magnitude of `value`, rounded, in units of 2^unit.
Wide128 in_units(const Real& value, int unit, Rounding rounding) {
  const int dropped = unit - value.exponent;
  if (dropped <= 0) return value.significand << -dropped;
  const Wide128 with_quarters =
      dropped == 1 ? value.significand << 1 : shift_sticky(value.significand, dropped - 2);
  const Wide128 whole = with_quarters >> 2;
  const auto quarters = static_cast<int>(with_quarters & 3);
  bool up = quarters != 0 && rounds_outward(rounding, value.negative);
  if (rounding == Rounding::kNearestEven) up = quarters == 3 || (quarters == 2 && (whole & 1) != 0);
  if (rounding == Rounding::kNearestAway) up = quarters >= 2;
  return whole + (up ? 1 : 0);
}

}  // namespace

Real decode(FloatFormat format, uint64_t bits) {
  if (format.is_nan(bits)) return kNotANumber;
  const bool negative = (bits & format.sign_bit()) != 0;
  const uint64_t magnitude = format.magnitude(bits);
  if (magnitude == format.infinity()) return {Real::Kind::kInfinite, negative};
  const auto field = static_cast<int>(magnitude >> format.fraction_bits);
  const uint64_t fraction = magnitude % format.smallest_normal();
  return {Real::Kind::kFinite, negative, std::max(field, 1) - format.bias() - format.fraction_bits,
          field == 0 ? fraction : fraction + format.smallest_normal()};
}

uint64_t encode(FloatFormat format, const Real& value, Rounding rounding, bool flush) {
  if (value.is_nan()) return format.canonical_nan();
  const uint64_t sign = value.negative ? format.sign_bit() : 0;
  if (value.is_infinite()) return sign | format.infinity();
  if (value.is_zero()) return sign;

  const int denormal_unit = 1 - format.bias() - format.fraction_bits;
  const int own_unit = value.exponent + width_of(value.significand) - 1 - format.fraction_bits;
  if (flush && own_unit < denormal_unit) {
    const bool carried =
        in_units(value, own_unit, rounding) == Wide128{format.smallest_normal()} * 2;
    return carried && own_unit + 1 == denormal_unit ? sign | format.smallest_normal() : sign;
  }
  // The hidden bit, and a carry out of the fraction, add themselves to the exponent field.
  const int unit = std::max(own_unit, denormal_unit);
  const Wide128 magnitude = (static_cast<Wide128>(unit - denormal_unit) << format.fraction_bits) +
                            in_units(value, unit, rounding);
  if (magnitude < format.infinity()) return sign | static_cast<uint64_t>(magnitude);
  const bool to_infinity = rounding == Rounding::kNearestEven ||
                           rounding == Rounding::kNearestAway ||
                           rounds_outward(rounding, value.negative);
  return sign | (format.infinity() - (to_infinity ? 0 : 1));
}

uint64_t clamped(FloatFormat format, const Operation& operation, uint64_t bits) {
  const bool negative = (bits & format.sign_bit()) != 0;
  if (format.is_nan(bits)) return operation.has(kSaturate) ? 0 : bits;
  if (negative && (operation.has(kSaturate) || operation.has(kRelu))) return 0;
  if (operation.has(kSaturate)) return std::min(bits, format.one());
  if (operation.has(kSaturateFinite) && format.magnitude(bits) == format.infinity())
    return bits - 1;
  return bits;
}

Real sum(Real a, Real b, Rounding rounding) {
  if (a.is_nan() || b.is_nan()) return kNotANumber;
  if (a.is_infinite()) return b.is_infinite() && a.negative != b.negative ? kNotANumber : a;
  if (b.is_infinite()) return b;
  if (a.is_zero() != b.is_zero()) return a.is_zero() ? b : a;

  widen(a, kWorkingBits);
  widen(b, kWorkingBits);
  if (std::pair(a.exponent, a.significand) < std::pair(b.exponent, b.significand)) std::swap(a, b);
  const Wide128 smaller = shift_sticky(b.significand, a.exponent - b.exponent);
  if (a.negative == b.negative) {
    a.significand += smaller;
  } else {
    a.significand -= smaller;
    if (a.is_zero()) a.negative = rounding == Rounding::kDown;
  }
  return a;
}

Real product(const Real& a, const Real& b) {
  const bool negative = a.negative != b.negative;
  if (a.is_nan() || b.is_nan()) return kNotANumber;
  if (a.is_infinite() || b.is_infinite()) {
    return a.is_zero() || b.is_zero() ? kNotANumber : Real{Real::Kind::kInfinite, negative};
  }
  return {Real::Kind::kFinite, negative, a.exponent + b.exponent, a.significand * b.significand};
}

Real quotient(Real a, Real b) {
  const bool negative = a.negative != b.negative;
  if (a.is_nan() || b.is_nan()) return kNotANumber;
  if ((a.is_infinite() && b.is_infinite()) || (a.is_zero() && b.is_zero())) return kNotANumber;
  if (a.is_infinite() || b.is_zero()) return {Real::Kind::kInfinite, negative};
  if (a.is_zero() || b.is_infinite()) return {Real::Kind::kFinite, negative};
  widen(a, kWorkingBits);
  widen(b, 64);
  const Wide128 sticky = a.significand % b.significand != 0 ? 1 : 0;
  return {Real::Kind::kFinite, negative, a.exponent - b.exponent,
          a.significand / b.significand | sticky};
}

Real square_root(Real a) {
  if (a.is_nan() || (a.negative && !a.is_zero())) return kNotANumber;
  if (a.is_infinite() || a.is_zero()) return a;
  const bool odd = (a.exponent + width_of(a.significand)) % 2 != 0;
  widen(a, kWorkingBits - (odd ? 1 : 0));
  Wide128 root = 0;
  for (Wide128 bit = Wide128{1} << (kWorkingBits / 2 - 1); bit != 0; bit >>= 1) {
    if ((root | bit) * (root | bit) <= a.significand) root |= bit;
  }
  return {Real::Kind::kFinite, false, a.exponent / 2,
          root | (root * root != a.significand ? 1 : 0)};
}

Real round_to_integral(Real a, Rounding rounding) {
  if (a.kind == Real::Kind::kFinite && a.exponent < 0) {
    a.significand = in_units(a, 0, rounding);
    a.exponent = 0;
  }
  return a;
}

double to_double(const Real& value) {
  return std::bit_cast<double>(encode(format_of(Type::kF64), value, Rounding::kNearestEven, false));
}

}  // namespace warpsim
