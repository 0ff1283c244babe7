// Numbers held as an unevaluated sum of two floats or two doubles, and constants in that form.
#pragma once
#pragma clang system_header

#include "floating_point.h"

namespace __warpsim {

template <class Float>
struct Wide {
  Float high, low;
};

template <class Float>
constexpr Wide<Float> wide_constant(double high, double low) {
  return {Float(high), Float(high - Float(high) + low)};
}

template <class Float>
constexpr auto kLn2 = wide_constant<Float>(0.6931471805599453, 2.3190468138462996e-17);
template <class Float>
constexpr auto kLn10 = wide_constant<Float>(2.302585092994046, -2.1707562233822494e-16);
template <class Float>
constexpr auto kLog2OfE = wide_constant<Float>(1.4426950408889634, 2.0355273740931033e-17);
template <class Float>
constexpr auto kLog2Of10 = wide_constant<Float>(3.321928094887362, 1.661617516973592e-16);
template <class Float>
constexpr auto kLog10OfE = wide_constant<Float>(0.4342944819032518, 1.098319650216765e-17);
template <class Float>
constexpr auto kLog10Of2 = wide_constant<Float>(0.3010299956639812, -2.8037281277851704e-18);
template <class Float>
constexpr auto kPi = wide_constant<Float>(3.141592653589793, 1.2246467991473532e-16);
template <class Float>
constexpr auto kHalfPi = wide_constant<Float>(1.5707963267948966, 6.123233995736766e-17);
template <class Float>
constexpr auto kThird = wide_constant<Float>(0.3333333333333333, 1.850371707708594e-17);
template <class Float>
constexpr auto kSqrt2 = wide_constant<Float>(1.4142135623730951, -9.667293313452913e-17);
template <class Float>
constexpr auto kLnSqrt2Pi = wide_constant<Float>(0.9189385332046728, -3.8782941580672414e-17);

template <class Float>
WARPSIM_MATH Wide<Float> widened(Float x) {
  return {x, 0};
}

template <class Float>
WARPSIM_MATH Float rounded(Wide<Float> x) {
  return x.high + x.low;
}

template <class Float>
WARPSIM_MATH Wide<Float> negated(Wide<Float> x) {
  return {-x.high, -x.low};
}

/// exact_sum at half the cost, for |larger| >= |smaller| or larger = 0.
template <class Float>
WARPSIM_MATH Wide<Float> ordered_sum(Float larger, Float smaller) {
  const Float sum = larger + smaller;
  return {sum, (larger - sum) + smaller};
}

template <class Float>
WARPSIM_MATH Wide<Float> exact_sum(Float x, Float y) {
  const Float sum = x + y;
  const Float y_part = sum - x;
  return {sum, (x - (sum - y_part)) + (y - y_part)};
}

template <class Float>
WARPSIM_MATH Wide<Float> exact_product(Float x, Float y) {
  const Float product = unfused_multiply(x, y);
  return {product, fma(x, y, -product)};
}

template <class Float>
WARPSIM_MATH Wide<Float> add(Wide<Float> x, Wide<Float> y) {
  const Wide<Float> sum = exact_sum(x.high, y.high);
  return ordered_sum(sum.high, sum.low + (x.low + y.low));
}

template <class Float>
WARPSIM_MATH Wide<Float> multiply(Wide<Float> x, Float y) {
  const Wide<Float> product = exact_product(x.high, y);
  return {product.high, fma(x.low, y, product.low)};
}

template <class Float>
WARPSIM_MATH Wide<Float> multiply(Wide<Float> x, Wide<Float> y) {
  const Wide<Float> product = multiply(x, y.high);
  return {product.high, fma(x.high, y.low, product.low)};
}

/// x / y, where y and its reciprocal are normal.
template <class Float>
WARPSIM_MATH Wide<Float> divide(Wide<Float> x, Wide<Float> y) {
  const Float reciprocal = quick_reciprocal(y.high);
  const Float quotient = unfused_multiply(x.high, reciprocal);
  const Float residual = fma(-quotient, y.low, fma(-quotient, y.high, x.high) + x.low);
  return {quotient, residual * reciprocal};
}

}  // namespace __warpsim
