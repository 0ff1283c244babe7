#include "isa/matrix/dot_products.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "isa/lanes.h"
#include "isa/soft_float.h"

namespace warpsim {
namespace {

/// The exponent of a zero, which is so low that it never counts.
constexpr int32_t kAbsent = -1000;

FloatFormat stored_format(Element element) {
  switch (element) {
    case Element::kF16:
      return {5, 10};
    case Element::kBf16:
      return {8, 7};
    case Element::kTf32:
      return {8, 10};
    case Element::kE4m3:
      return {4, 3};
    case Element::kE5m2:
      return {5, 2};
    default:
      return {8, 23};
  }
}

float power_of_two(int32_t exponent) {
  return std::bit_cast<float>(static_cast<uint32_t>(exponent + 127) << 23);
}

/// Returns whether all are finite. It has no branches, so that it uses vector instructions.
template <size_t kCount>
bool split_up(Element element, const std::array<uint32_t, kCount>& all,
              Factors<kCount>& __restrict factors) {
  const FloatFormat format = stored_format(element);
  const int dropped = element == Element::kTf32 ? 13 : 0;
  const uint32_t magnitudes = low_word(format.canonical_nan());
  const uint32_t infinity = element == Element::kE4m3 ? 0 : low_word(format.infinity());
  const uint32_t first_special = infinity != 0 ? infinity : magnitudes;
  const int sign_shift = 31 - format.exponent_bits - format.fraction_bits;
  const int32_t bias = format.bias();
  const float unit = power_of_two(-format.fraction_bits);
  uint32_t any_special = 0;
  for (size_t i = 0; i < kCount; ++i) {
    const uint32_t bits = all[i] >> dropped;
    const uint32_t magnitude = bits & magnitudes;
    const uint32_t field = std::max(magnitude >> format.fraction_bits, 1U);
    const auto whole = static_cast<int32_t>(magnitude - ((field - 1) << format.fraction_bits));
    const uint32_t sign = bits << sign_shift & 0x80000000;
    const uint32_t ordinary = sign | std::bit_cast<uint32_t>(static_cast<float>(whole) * unit);
    const uint32_t special = -static_cast<uint32_t>(magnitude >= first_special);
    const uint32_t unusual = sign | 0x7f800000 | (magnitude != infinity ? 0x400000 : 0);
    factors.significands[i] = std::bit_cast<float>(ordinary & ~special);
    factors.kinds[i] = std::bit_cast<float>((ordinary & ~special) | (unusual & special));
    factors.exponents[i] = magnitude != 0 ? static_cast<int32_t>(field) - bias : kAbsent;
    any_special |= special;
  }
  return any_special == 0;
}

// A value for each column of a strip. Left to itself, the compiler does not vectorise these loops.
using Integers = int32_t __attribute__((vector_size(4 * kStripColumns)));
using Singles = float __attribute__((vector_size(4 * kStripColumns)));
using Longs = int64_t __attribute__((vector_size(8 * kStripColumns)));
using Doubles = double __attribute__((vector_size(8 * kStripColumns)));

/// Raises `largest` to the exponents of the columns times a factor that has `exponent`.
void include_exponents(const Factors<kStripColumns>& columns, int32_t exponent, Integers& largest) {
  Integers exponents;
  std::memcpy(&exponents, columns.exponents.data(), sizeof exponents);
  exponents += exponent;
  largest = exponents > largest ? exponents : largest;
}

/// Adds those products, each cut towards zero to a whole number of 2^units.
void add_terms(const Factors<kStripColumns>& columns, float significand, int32_t exponent,
               const Integers& units, Integers& totals) {
  Integers fields;
  Singles significands;
  std::memcpy(&fields, columns.exponents.data(), sizeof fields);
  std::memcpy(&significands, columns.significands.data(), sizeof significands);
  fields += exponent + (127 - units);
  fields = (fields > 127 - 8 ? fields : 127 - 8) << 23;
  totals += __builtin_convertvector(significands * significand * reinterpret_cast<Singles>(fields),
                                    Integers);
}

/// Cut towards zero to so many bits of fraction. A zero has no sign.
uint32_t as_truncated_single(double value, int fraction_bits) {
  const auto bits = std::bit_cast<uint64_t>(value);
  const int32_t field = static_cast<int32_t>(bits >> 52 & 0x7ff) - 1023 + 127;
  const uint32_t sign = high_word(bits) & 0x80000000;
  if (field >= 0xff) return sign | 0x7f800000;
  const uint32_t significand = (low_word(bits >> 29) & 0x7fffff) | 0x800000;
  const uint32_t magnitude = field > 0 ? (static_cast<uint32_t>(field - 1) << 23) + significand
                                       : significand >> std::min(1 - field, 31);
  const uint32_t kept = magnitude & ~first_lanes(static_cast<uint32_t>(23 - fraction_bits));
  return kept != 0 ? sign | kept : 0;
}

uint32_t as_rounded_half(double value) {
  constexpr FloatFormat kHalf = format_of(Type::kF16);
  const uint64_t bits = encode(kHalf, decode(format_of(Type::kF64), std::bit_cast<uint64_t>(value)),
                               Rounding::kNearestEven, false);
  return kHalf.magnitude(bits) != 0 ? low_word(bits) : 0;
}

/// Makes sums of so many times 2^units.
void round_totals(const Doubles& totals, const Integers& units, Element sum, int fraction_bits,
                  StripRow& sums) {
  // Cut in double precision, a total is exact as a single. Unless it is far from 1, its unit then
  // only adds to its exponent.
  const Longs cut = reinterpret_cast<Longs>(totals) & -(int64_t{1} << (52 - fraction_bits));
  const auto singles =
      reinterpret_cast<Integers>(__builtin_convertvector(reinterpret_cast<Doubles>(cut), Singles));
  const Integers nonzero = singles != 0;
  const Integers extreme = nonzero & ((units < -126) | (units > 127 - 33));
  const Integers scaled = singles + (units & nonzero & ~extreme) * (1 << 23);
  std::memcpy(sums.data(), &scaled, sizeof scaled);
  int32_t any_extreme = 0;
  for (size_t i = 0; i < kStripColumns; ++i) any_extreme |= extreme[i];
  for (size_t i = 0; i < kStripColumns && (any_extreme != 0 || sum == Element::kF16); ++i) {
    const double value =
        totals[i] * std::bit_cast<double>(static_cast<uint64_t>(units[i] + 1023) << 52);
    sums[i] =
        sum == Element::kF16 ? as_rounded_half(value) : as_truncated_single(value, fraction_bits);
  }
}

void overrule_by_infinities(const RowOfA& a, const StripOfB& b, const Factors<kStripColumns>& c,
                            FloatFormat format, StripRow& sums) {
  for (size_t column = 0; column < kStripColumns; ++column) {
    float kind = c.kinds[column];
    for (size_t term = 0; term < a.count; ++term)
      kind += a.factors.kinds[term] * b.rows[a.depths[term]].kinds[column];
    if (std::isnan(kind)) sums[column] = low_word(format.canonical_nan());
    if (std::isinf(kind))
      sums[column] = low_word(format.infinity() | (kind < 0 ? format.sign_bit() : 0));
  }
}

}  // namespace

WARPSIM_VECTORISED void RowOfA::take(Element element, std::span<const uint32_t> bits) {
  std::array<uint32_t, kMostTerms> padded{};
  std::ranges::copy(bits, padded.begin());
  count = low_word(bits.size());
  finite = split_up(element, padded, factors);
}

WARPSIM_VECTORISED void StripOfB::take(Element element, std::span<const StripRow> bits) {
  finite = true;
  for (size_t row = 0; row < bits.size(); ++row) finite &= split_up(element, bits[row], rows[row]);
}

WARPSIM_VECTORISED void add_dot_products(const RowOfA& a, const StripOfB& b, Element sum,
                                         int kept_bits, StripRow& sums) {
  Factors<kStripColumns> c;
  const bool finite = split_up(sum, sums, c) && a.finite && b.finite;

  Integers units = Integers{} + (sum == Element::kF16 ? -21 : -133);
  include_exponents(c, 0, units);
  for (size_t term = 0; term < a.count; ++term)
    include_exponents(b.rows[a.depths[term]], a.factors.exponents[term], units);
  units -= kept_bits;

  // All terms together could overflow a word.
  Integers even{};
  Integers odd{};
  add_terms(c, 1, 0, units, even);
  for (size_t term = 0; term < a.count; term += 2) {
    add_terms(b.rows[a.depths[term]], a.factors.significands[term], a.factors.exponents[term],
              units, even);
    add_terms(b.rows[a.depths[term + 1]], a.factors.significands[term + 1],
              a.factors.exponents[term + 1], units, odd);
  }
  round_totals(__builtin_convertvector(even, Doubles) + __builtin_convertvector(odd, Doubles),
               units, sum, std::min(kept_bits, 23), sums);
  if (!finite) overrule_by_infinities(a, b, c, stored_format(sum), sums);
}

}  // namespace warpsim
