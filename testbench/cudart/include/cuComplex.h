// Complex numbers as pairs of floats or doubles, for host and device.
#pragma once

#include <math.h>

#include "vector_functions.h"

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define WARPSIM_COMPLEX_CALL static __host__ __device__ __inline__

// `f` ends the names of the float functions.
#define WARPSIM_COMPLEX(Complex, Real, f)                                                 \
  WARPSIM_COMPLEX_CALL Complex make_##Complex(Real real, Real imaginary) {                \
    return make_##Real##2(real, imaginary);                                               \
  }                                                                                       \
  WARPSIM_COMPLEX_CALL Real cuCreal##f(Complex a) { return a.x; }                         \
  WARPSIM_COMPLEX_CALL Real cuCimag##f(Complex a) { return a.y; }                         \
  WARPSIM_COMPLEX_CALL Real cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }           \
  WARPSIM_COMPLEX_CALL Complex cuConj##f(Complex a) { return make_##Complex(a.x, -a.y); } \
  WARPSIM_COMPLEX_CALL Complex cuCadd##f(Complex a, Complex b) {                          \
    return make_##Complex(a.x + b.x, a.y + b.y);                                          \
  }                                                                                       \
  WARPSIM_COMPLEX_CALL Complex cuCsub##f(Complex a, Complex b) {                          \
    return make_##Complex(a.x - b.x, a.y - b.y);                                          \
  }                                                                                       \
  WARPSIM_COMPLEX_CALL Complex cuCmul##f(Complex a, Complex b) {                          \
    return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                  \
  }                                                                                       \
  WARPSIM_COMPLEX_CALL Complex cuCfma##f(Complex a, Complex b, Complex c) {               \
    return cuCadd##f(cuCmul##f(a, b), c);                                                 \
  }                                                                                       \
  WARPSIM_COMPLEX_CALL Complex cuCdiv##f(Complex a, Complex b) {                          \
    /* Scaled, so that the square of the divisor cannot overflow. */                      \
    const Real scale = fmax##f(fabs##f(b.x), fabs##f(b.y));                               \
    const Complex unit = make_##Complex(b.x / scale, -b.y / scale);                       \
    const Complex top = cuCmul##f(make_##Complex(a.x / scale, a.y / scale), unit);        \
    const Real bottom = unit.x * unit.x + unit.y * unit.y;                                \
    return make_##Complex(top.x / bottom, top.y / bottom);                                \
  }
WARPSIM_COMPLEX(cuFloatComplex, float, f)
WARPSIM_COMPLEX(cuDoubleComplex, double, )

WARPSIM_COMPLEX_CALL cuComplex make_cuComplex(float real, float imaginary) {
  return make_cuFloatComplex(real, imaginary);
}
WARPSIM_COMPLEX_CALL cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) {
  return make_cuDoubleComplex(a.x, a.y);
}
WARPSIM_COMPLEX_CALL cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
  return make_cuFloatComplex((float)a.x, (float)a.y);
}

#undef WARPSIM_COMPLEX
#undef WARPSIM_COMPLEX_CALL
