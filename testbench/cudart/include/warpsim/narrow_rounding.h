// Rounding to the floats of 16 and 8 bits, for the host and wherever PTX has no instruction.
#pragma once
#pragma GCC system_header

#include "../host_defines.h"

#define WARPSIM_HALF static __host__ __device__ __forceinline__

namespace __warpsim {

enum class Rounding { rn, rz, ru, rd };

WARPSIM_HALF bool is_negative(double value) { return __builtin_bit_cast(long long, value) < 0; }

/// The bits of its magnitude, as if the exponent's field had no upper end.
template <int kExponentBits, int kFractionBits>
WARPSIM_HALF unsigned rounded_magnitude(double value, Rounding rounding) {
  constexpr int kLeastExponent = 2 - (1 << (kExponentBits - 1));
  const auto bits = __builtin_bit_cast(unsigned long long, value);
  const int own = int(bits >> 52 & 2047) - 1023;
  const int exponent = own > kLeastExponent ? own : kLeastExponent;
  const unsigned long long digits = (bits & ((1ull << 52) - 1)) | 1ull * (own != -1023) << 52;
  const int below = 52 - kFractionBits + exponent - own;
  const unsigned long long unit = 1ull << (below < 63 ? below : 63);
  const unsigned kept = unsigned(digits / unit);
  const unsigned long long rest = digits % unit;
  const bool outward = rounding == (is_negative(value) ? Rounding::rd : Rounding::ru);
  const bool up = rounding == Rounding::rn ? rest + (kept & 1) > unit / 2 : outward && rest != 0;
  // The leading digit, or its carry, completes the exponent's field.
  return (unsigned(exponent - kLeastExponent) << kFractionBits) + kept + up;
}

/// To a format of 16 bits.
template <int kFractionBits>
inline unsigned short software_rounded(double value, Rounding rounding) {
  constexpr unsigned kInfinity = 0x7fff >> kFractionBits << kFractionBits;
  if (value != value) return 0x7fff;
  const unsigned bits = rounded_magnitude<15 - kFractionBits, kFractionBits>(value, rounding);
  const bool overflows = __builtin_isinf(value) || rounding == Rounding::rn ||
                         rounding == (is_negative(value) ? Rounding::rd : Rounding::ru);
  const unsigned largest = overflows ? kInfinity : kInfinity - 1;
  return (is_negative(value) ? 0x8000 : 0) | (bits < largest ? bits : largest);
}

/// A double that rounds to a narrow float as the number itself would.
inline double sticky_double(double value) { return value; }
inline double sticky_double(unsigned long long value) {
  constexpr unsigned long long kLost = 2047;
  return double(value >> 53 == 0 || (value & kLost) == 0 ? value : (value & ~kLost) | (kLost + 1));
}
inline double sticky_double(long long value) {
  return value < 0 ? -sticky_double(0ull - value) : sticky_double(0ull + value);
}

}  // namespace __warpsim
