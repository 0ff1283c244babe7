#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "isa/operation.h"

// FP32 arithmetic with modifiers, done in the host's doubles. These hold a product exactly, and all
// else closely enough to round it rightly. The bits are those of float_arithmetic, which is many
// times slower.
namespace warpsim::modified_single {

inline constexpr double kLeastNormal = 0x1p-126;

inline double widen(const Operation& operation, float value) {
  const bool flushed = operation.has(kFlushToZero) && std::fabs(value) < kLeastNormal;
  return flushed ? std::copysign(0.0F, value) : value;
}

inline float to_single(double value, Rounding rounding, bool flush) {
  // A result is flushed only if it is still too small when rounded to all 24 bits.
  const bool scaled = flush && std::fabs(value) < 1;
  value *= scaled ? 0x1p32 : 1;
  const auto nearest = static_cast<float>(value);
  const bool outward = rounding == (value < 0 ? Rounding::kDown : Rounding::kUp);
  const bool inward = !outward && rounding != Rounding::kNearestEven;
  const auto rounded =
      std::bit_cast<float>(std::bit_cast<uint32_t>(nearest) +
                           (outward && std::fabs(nearest) < std::fabs(value) ? 1U : 0U) -
                           (inward && std::fabs(nearest) > std::fabs(value) ? 1U : 0U));
  if (!scaled) return rounded;
  return std::fabs(rounded) < kLeastNormal * 0x1p32 ? std::copysign(0.0F, rounded)
                                                    : rounded * 0x1p-32F;
}

inline uint32_t result(const Operation& operation, double value) {
  const float single = to_single(value, operation.rounding, operation.has(kFlushToZero));
  if (operation.has(kSaturate))
    return single > 0 ? std::bit_cast<uint32_t>(std::min(single, 1.0F)) : 0;
  return std::isnan(single) ? 0x7fffffff : std::bit_cast<uint32_t>(single);
}

/// An inexact sum becomes the odd one of its two neighbours, so that it can be rounded again.
inline double sum_to_odd(double a, double b, Rounding rounding) {
  // The same, except that a number and its negative make -0.
  const double sum = rounding == Rounding::kDown ? -(-a - b) : a + b;
  const double share_of_b = sum - a;
  const double error = (a - (sum - share_of_b)) + (b - share_of_b);
  const uint64_t inexact = std::fabs(error) > 0 ? 1 : 0;
  const uint64_t too_large = (error < 0) != (sum < 0) ? inexact : 0;
  return std::bit_cast<double>((std::bit_cast<uint64_t>(sum) - too_large) | inexact);
}

inline uint32_t add(const Operation& operation, float a, float b) {
  return result(operation,
                sum_to_odd(widen(operation, a), widen(operation, b), operation.rounding));
}
inline uint32_t subtract(const Operation& operation, float a, float b) {
  return add(operation, a, -b);
}
inline uint32_t multiply(const Operation& operation, float a, float b) {
  return result(operation, widen(operation, a) * widen(operation, b));
}

/// Tesla keeps the product's exponent but only 24 bits of it. With nothing to add, it rounds as its
/// multiply does.
inline double truncated(double product, double addend, Rounding rounding) {
  constexpr uint64_t kFirst24Bits = ~uint64_t{0} << (53 - 24);
  const double rounded = to_single(product, rounding, true);
  return addend == 0 ? rounded
                     : std::bit_cast<double>(std::bit_cast<uint64_t>(product) & kFirst24Bits);
}

inline uint32_t multiply_add(const Operation& operation, float a, float b, float c) {
  double product =
      widen(operation, a) * widen(operation, b) * (operation.has(kNegatedProduct) ? -1 : 1);
  const double addend = widen(operation, c) * (operation.has(kNegatedAddend) ? -1 : 1);
  if (operation.has(kTruncatedProduct)) product = truncated(product, addend, operation.rounding);
  return result(operation, sum_to_odd(product, addend, operation.rounding));
}

inline uint32_t divide(const Operation& operation, float a, float b) {
  // The fast divide multiplies by a reciprocal, which underflows for the largest divisors.
  const bool underflows = operation.has(kApproximate) && std::fabs(b) > 0x1p126F;
  return result(operation, widen(operation, a) / (underflows ? b * HUGE_VAL : widen(operation, b)));
}
inline uint32_t reciprocal(const Operation& operation, float a) {
  return result(operation, 1 / widen(operation, a));
}
inline uint32_t root(const Operation& operation, float a) {
  return result(operation, std::sqrt(widen(operation, a)));
}
inline uint32_t reciprocal_root(const Operation& operation, float a) {
  return result(operation, 1 / std::sqrt(widen(operation, a)));
}

// PTX only bounds the error of these, so the result is simply the rounded true value.
inline uint32_t sine(const Operation& operation, float a) {
  return result(operation, std::sin(widen(operation, a)));
}
inline uint32_t cosine(const Operation& operation, float a) {
  return result(operation, std::cos(widen(operation, a)));
}
inline uint32_t log2(const Operation& operation, float a) {
  return result(operation, std::log2(widen(operation, a)));
}
inline uint32_t exp2(const Operation& operation, float a) {
  return result(operation, std::exp2(widen(operation, a)));
}
inline uint32_t tanh(const Operation& operation, float a) {
  return result(operation, std::tanh(widen(operation, a)));
}

}  // namespace warpsim::modified_single
