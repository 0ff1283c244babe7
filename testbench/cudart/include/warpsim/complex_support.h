// The routines clang calls to multiply and divide complex numbers, std::complex among them. They
// follow C's Annex G: an infinite operand gives an infinite product even beside a NaN part.
#pragma once
#pragma clang system_header

#include "exact_math.h"

namespace __warpsim {

template <class Float>
struct Complex {
  Float re, im;

  __device__ bool is_infinite() const { return __builtin_isinf(re) || __builtin_isinf(im); }
  __device__ bool is_finite() const { return __builtin_isfinite(re) && __builtin_isfinite(im); }
  __device__ bool is_all_nan() const { return re != re && im != im; }
  __device__ Complex times(Float factor) const { return {re * factor, im * factor}; }
  __device__ Complex times(Complex z) const {
    return {re * z.re - im * z.im, re * z.im + im * z.re};
  }
  __device__ Complex conjugate() const { return {re, -im}; }
  __device__ Complex shifted(int octaves) const { return {ldexp(re, octaves), ldexp(im, octaves)}; }
  __device__ int octaves() const {
    int exponent;
    frexp(fmax(fabs(re), fabs(im)), &exponent);
    return exponent;
  }

  /// A finite number pointing the same way.
  __device__ Complex direction() const {
    if (!is_infinite()) return {re == re ? re : 0, im == im ? im : 0};
    return {copysign(Float(__builtin_isinf(re) != 0), re),
            copysign(Float(__builtin_isinf(im) != 0), im)};
  }
};

template <class Float>
WARPSIM_INTRINSIC Complex<Float> complex_product(Complex<Float> x, Complex<Float> y) {
  const Complex<Float> product = x.times(y);
  if (!product.is_all_nan() || !(x.is_infinite() || y.is_infinite())) return product;
  return x.direction().times(y.direction()).times(kInfinity<Float>);
}

template <class Float>
WARPSIM_INTRINSIC Complex<Float> complex_quotient(Complex<Float> x, Complex<Float> y) {
  if (y.re == 0 && y.im == 0) return x.times(copysign(kInfinity<Float>, y.re));
  if (x.is_infinite() && y.is_finite())
    return x.direction().times(y.conjugate()).times(kInfinity<Float>);
  if (y.is_infinite() && x.is_finite()) return x.times(y.direction().conjugate()).times(Float(0));
  // Both are brought near 1 so that no intermediate product leaves the range.
  const Complex<Float> divisor = y.shifted(-y.octaves());
  const Complex<Float> scaled = x.shifted(-x.octaves()).times(divisor.conjugate());
  const Float square = divisor.re * divisor.re + divisor.im * divisor.im;
  return Complex<Float>{scaled.re / square, scaled.im / square}.shifted(x.octaves() - y.octaves());
}

}  // namespace __warpsim

#define WARPSIM_COMPLEX_ROUTINE(Float, name, operation)                                \
  extern "C" __device__ inline _Complex Float name(Float x_re, Float x_im, Float y_re, \
                                                   Float y_im) {                       \
    const auto result = __warpsim::operation<Float>({x_re, x_im}, {y_re, y_im});       \
    return {result.re, result.im};                                                     \
  }
WARPSIM_COMPLEX_ROUTINE(float, __mulsc3, complex_product)
WARPSIM_COMPLEX_ROUTINE(double, __muldc3, complex_product)
WARPSIM_COMPLEX_ROUTINE(float, __divsc3, complex_quotient)
WARPSIM_COMPLEX_ROUTINE(double, __divdc3, complex_quotient)
#undef WARPSIM_COMPLEX_ROUTINE
