// Reduces an angle of any size to a count of quarter turns and a rest within about pi / 4.
#pragma once
#pragma clang system_header

#include "extended_precision.h"

namespace __warpsim {

template <class Float>
struct Angle {
  Wide<Float> rest;
  int quarter_turns;  // only the low two bits matter
};

/// 64 bits of 2 / pi. Position 0 is the first bit after the point, and may go down to -64.
WARPSIM_MATH unsigned long long two_over_pi_bits(int position) {
  static const unsigned long long kWords[] = {
      0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
      0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
      0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
      0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
      0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
  const int word = (position + 64) >> 6, shift = position & 63;
  return kWords[word] << shift | kWords[word + 1] >> 1 >> (63 - shift);
}

/// Payne and Hanek's method: multiplies by just those bits of 2 / pi that neither make whole turns
/// nor fall below the precision. Out of line, because it is long and seldom runs.
template <class Float>
static __host__ __device__ __attribute__((noinline)) Angle<Float> reduce_huge_angle(Float x) {
  using Word = unsigned long long;
  using DoubleWord = unsigned __int128;
  constexpr int kShift = kFractionBits<Float>;
  constexpr Word kQuarterPi = 0xc90fdaa22168c235;  // times 2^64
  if (fabs(x) == kInfinity<Float>) return {widened(kNan<Float>), 0};

  const Word bits = to_bits(fabs(x));
  const Word significand = (bits & ((1ull << kShift) - 1)) | 1ull << kShift;
  const int first = int(bits >> kShift) - kBias<Float> - kShift - 2;
  const DoubleWord window =
      DoubleWord(two_over_pi_bits(first)) << 64 | two_over_pi_bits(first + 64);
  const DoubleWord turns =
      window * significand + (DoubleWord(two_over_pi_bits(first + 128)) * significand >> 64);

  // No float or double lies within 2^-62 quarter turns of a multiple, so the upper word is not 0.
  const bool rounds_up = turns >> 125 & 1;
  const DoubleWord distance = rounds_up ? -(turns << 2) : turns << 2;
  const int zeros = __builtin_clzll(Word(distance >> 64));
  const Word radians = Word((distance << zeros >> 64) * kQuarterPi >> 64);
  const Word low_bits = radians & (~0ull >> (kShift + 1));

  const Float unit = power_of_two<Float>(-63 - zeros);
  const Wide<Float> rest = ordered_sum(Float(radians - low_bits) * unit, Float(low_bits) * unit);
  const int quarter_turns = int(turns >> 126) + rounds_up;
  return {rounds_up != (x < 0) ? negated(rest) : rest, x < 0 ? -quarter_turns : quarter_turns};
}

template <class Float>
WARPSIM_MATH Angle<Float> reduce_radians(Float x) {
  // Below this limit, pi / 2 in three parts is precise enough.
  constexpr Float kHuge = kIsSingle<Float> ? 0x1p17 : 0x1p31;
  constexpr Float kHalfPiThirdPart = kIsSingle<Float> ? -1.7151245e-15 : -1.4973849048591698e-33;
  if (fabs(x) > kHuge) return reduce_huge_angle(x);
  const Nearest<Float> count = nearest_to_product(x, 1 / kHalfPi<Float>.high);
  const Float exact = fma(count.value, -kHalfPi<Float>.high, x);
  const Wide<Float> second = exact_product(count.value, -kHalfPi<Float>.low);
  // The sum is exact in either order, because `exact` has no bits below those of `second.high`.
  const Wide<Float> rest = ordered_sum(exact, second.high);
  const Float low = rest.low + fma(count.value, -kHalfPiThirdPart, second.low);
  return {{rest.high, low}, count.integer};
}

/// The angle pi x.
template <class Float>
WARPSIM_MATH Angle<Float> reduce_half_turns(Float x) {
  const Float within_turn = fma(trunc(x * Float(0.5)), Float(-2), x);
  const Nearest<Float> count = nearest_to_product(within_turn, Float(2));
  return {multiply(kPi<Float>, fma(count.value, Float(-0.5), within_turn)), count.integer};
}

}  // namespace __warpsim
