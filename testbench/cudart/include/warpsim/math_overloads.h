// The public names of the math library: sinf, sin(float), sin(double), sin(integer) and std::sin.
//
// Classification (isnan, signbit, ...) is absent because <cmath> does it in constexpr functions,
// which clang compiles for the device as they are.
#pragma once
#pragma clang system_header

#include "error_function.h"
#include "exact_math.h"
#include "exponential.h"
#include "fast_math.h"
#include "gamma.h"
#include "hyperbolic.h"
#include "roots.h"
#include "trigonometric.h"

namespace __warpsim {

template <bool kEnabled>
struct Promotion {};
template <>
struct Promotion<true> {
  using Type = double;
};

/// `double`, if the arguments are plain numbers. Integers and mixed types compute in double.
template <class... Arguments>
using Promoted =
    typename Promotion<(... && (__is_integral(Arguments) || __is_same(Arguments, float) ||
                                __is_same(Arguments, double)))>::Type;

}  // namespace __warpsim

// These take the parameter list as a macro of the floating-point type, then the arguments.
#define WARPSIM_OVERLOADS(specifiers, name, function, PARAMETERS, ...)                            \
  specifiers auto name##f(PARAMETERS(float)) { return __warpsim::single::function(__VA_ARGS__); } \
  specifiers auto name(PARAMETERS(float)) { return __warpsim::single::function(__VA_ARGS__); }    \
  specifiers auto name(PARAMETERS(double)) { return __warpsim::function(__VA_ARGS__); }
#define WARPSIM_STANDARD(name, ...)                       \
  WARPSIM_OVERLOADS(WARPSIM_INTRINSIC, name, __VA_ARGS__) \
  namespace std {                                         \
  using ::name;                                           \
  using ::name##f;                                        \
  }

// CUDA's additions also run on the host. As templates they yield to a C library that has them too.
#define WARPSIM_EVERYWHERE \
  template <class = void>  \
  static __host__ __device__ __forceinline__
#define WARPSIM_ADDITION(...) WARPSIM_OVERLOADS(WARPSIM_EVERYWHERE, __VA_ARGS__)

#define WARPSIM_X(Float) Float x
#define WARPSIM_XY(Float) Float x, Float y
#define WARPSIM_XYZ(Float) Float x, Float y, Float z
#define WARPSIM_XYZW(Float) Float x, Float y, Float z, Float w
#define WARPSIM_X_INT(Float) Float x, int n
#define WARPSIM_X_LONG(Float) Float x, long n
#define WARPSIM_X_INT_OUT(Float) Float x, int *n
#define WARPSIM_X_OUT(Float) Float x, Float *y
#define WARPSIM_X_TWO_OUT(Float) Float x, Float *y, Float *z
#define WARPSIM_XY_INT_OUT(Float) Float x, Float y, int *n
#define WARPSIM_ARRAY(Float) int n, const Float *x

#define WARPSIM_PROMOTE_X(specifiers, name)                 \
  template <class X, class Double = __warpsim::Promoted<X>> \
  specifiers auto name(X x) {                               \
    return __warpsim::name(Double(x));                      \
  }
#define WARPSIM_UNARY(name) \
  WARPSIM_PROMOTE_X(WARPSIM_INTRINSIC, name) WARPSIM_STANDARD(name, name, WARPSIM_X, x)
#define WARPSIM_UNARY_ADDITION(name)                                  \
  WARPSIM_PROMOTE_X(static __host__ __device__ __forceinline__, name) \
  WARPSIM_ADDITION(name, name, WARPSIM_X, x)
#define WARPSIM_BINARY(name)                                            \
  template <class X, class Y, class Double = __warpsim::Promoted<X, Y>> \
  WARPSIM_INTRINSIC double name(X x, Y y) {                             \
    return __warpsim::name(Double(x), Double(y));                       \
  }                                                                     \
  WARPSIM_STANDARD(name, name, WARPSIM_XY, x, y)
#define WARPSIM_WITH_EXPONENT(name, function, Exponent, PARAMETERS) \
  template <class X, class Double = __warpsim::Promoted<X>>         \
  WARPSIM_INTRINSIC double name(X x, Exponent n) {                  \
    return __warpsim::function(Double(x), n);                       \
  }                                                                 \
  WARPSIM_STANDARD(name, function, PARAMETERS, x, n)

WARPSIM_UNARY(acos)
WARPSIM_UNARY(acosh)
WARPSIM_UNARY(asin)
WARPSIM_UNARY(asinh)
WARPSIM_UNARY(atan)
WARPSIM_UNARY(atanh)
WARPSIM_UNARY(cbrt)
WARPSIM_UNARY(ceil)
WARPSIM_UNARY(cos)
WARPSIM_UNARY(cosh)
WARPSIM_UNARY(erf)
WARPSIM_UNARY(erfc)
WARPSIM_UNARY(exp)
WARPSIM_UNARY(exp2)
WARPSIM_UNARY(expm1)
WARPSIM_UNARY(fabs)
WARPSIM_UNARY(floor)
WARPSIM_UNARY(ilogb)
WARPSIM_UNARY(lgamma)
WARPSIM_UNARY(llrint)
WARPSIM_UNARY(llround)
WARPSIM_UNARY(log)
WARPSIM_UNARY(log10)
WARPSIM_UNARY(log1p)
WARPSIM_UNARY(log2)
WARPSIM_UNARY(logb)
WARPSIM_UNARY(lrint)
WARPSIM_UNARY(lround)
WARPSIM_UNARY(nearbyint)
WARPSIM_UNARY(rint)
WARPSIM_UNARY(round)
WARPSIM_UNARY(sin)
WARPSIM_UNARY(sinh)
WARPSIM_UNARY(sqrt)
WARPSIM_UNARY(tan)
WARPSIM_UNARY(tanh)
WARPSIM_UNARY(tgamma)
WARPSIM_UNARY(trunc)

WARPSIM_BINARY(atan2)
WARPSIM_BINARY(copysign)
WARPSIM_BINARY(fdim)
WARPSIM_BINARY(fmax)
WARPSIM_BINARY(fmin)
WARPSIM_BINARY(fmod)
WARPSIM_BINARY(hypot)
WARPSIM_BINARY(nextafter)
WARPSIM_BINARY(pow)
WARPSIM_BINARY(remainder)

WARPSIM_WITH_EXPONENT(frexp, frexp, int*, WARPSIM_X_INT_OUT)
WARPSIM_WITH_EXPONENT(ldexp, ldexp, int, WARPSIM_X_INT)
WARPSIM_WITH_EXPONENT(scalbn, ldexp, int, WARPSIM_X_INT)
WARPSIM_WITH_EXPONENT(scalbln, ldexp, long, WARPSIM_X_LONG)

template <class X, class Y, class Z, class Double = __warpsim::Promoted<X, Y, Z>>
WARPSIM_INTRINSIC double fma(X x, Y y, Z z) {
  return __warpsim::fma(Double(x), Double(y), Double(z));
}
template <class X, class Y, class Double = __warpsim::Promoted<X, Y>>
WARPSIM_INTRINSIC double remquo(X x, Y y, int* n) {
  return __warpsim::remquo(Double(x), Double(y), n);
}

WARPSIM_STANDARD(fma, fma, WARPSIM_XYZ, x, y, z)
WARPSIM_STANDARD(hypot, hypot, WARPSIM_XYZ, x, y, z)
WARPSIM_STANDARD(modf, modf, WARPSIM_X_OUT, x, y)
WARPSIM_STANDARD(remquo, remquo, WARPSIM_XY_INT_OUT, x, y, n)

WARPSIM_INTRINSIC float nanf(const char*) { return __warpsim::kNan<float>; }
WARPSIM_INTRINSIC double nan(const char*) { return __warpsim::kNan<double>; }

// The device has no long double. Without these, <cmath> would leave a call that nothing defines.
__device__ float nexttoward(float, long double) = delete;
__device__ double nexttoward(double, long double) = delete;

// The host has these two from glibc.
WARPSIM_PROMOTE_X(WARPSIM_INTRINSIC, exp10)
WARPSIM_OVERLOADS(WARPSIM_INTRINSIC, exp10, exp10, WARPSIM_X, x)
WARPSIM_OVERLOADS(WARPSIM_INTRINSIC, sincos, sincos, WARPSIM_X_TWO_OUT, x, y, z)

WARPSIM_UNARY_ADDITION(cospi)
WARPSIM_UNARY_ADDITION(erfcinv)
WARPSIM_UNARY_ADDITION(erfcx)
WARPSIM_UNARY_ADDITION(erfinv)
WARPSIM_UNARY_ADDITION(normcdf)
WARPSIM_UNARY_ADDITION(normcdfinv)
WARPSIM_UNARY_ADDITION(rcbrt)
WARPSIM_UNARY_ADDITION(rsqrt)
WARPSIM_UNARY_ADDITION(sinpi)
WARPSIM_ADDITION(sincospi, sincospi, WARPSIM_X_TWO_OUT, x, y, z)
WARPSIM_ADDITION(rhypot, rhypot, WARPSIM_XY, x, y)
WARPSIM_ADDITION(norm3d, hypot, WARPSIM_XYZ, x, y, z)
WARPSIM_ADDITION(rnorm3d, rhypot, WARPSIM_XYZ, x, y, z)
WARPSIM_ADDITION(norm4d, hypot, WARPSIM_XYZW, x, y, z, w)
WARPSIM_ADDITION(rnorm4d, rhypot, WARPSIM_XYZW, x, y, z, w)
WARPSIM_ADDITION(norm, norm, WARPSIM_ARRAY, n, x)
WARPSIM_ADDITION(rnorm, rnorm, WARPSIM_ARRAY, n, x)
