// Arithmetic, comparisons, operators and math functions of 16-bit floats. It is read once for each
// format, by way of half_functions.h.
#pragma clang system_header

namespace __warpsim {

WARPSIM_HALF unsigned short packed(WARPSIM_ONE h) { return __builtin_bit_cast(unsigned short, h); }
WARPSIM_HALF unsigned packed(WARPSIM_TWO pair) { return __builtin_bit_cast(unsigned, pair); }

}  // namespace __warpsim

#define WARPSIM_HALF_PTX(Half, name, parameters, text, reg, ...) \
  WARPSIM_INTRINSIC Half name parameters {                       \
    using __warpsim::packed;                                     \
    decltype(packed(a)) result;                                  \
    asm(text : "=" reg(result) : __VA_ARGS__);                   \
    return __builtin_bit_cast(Half, result);                     \
  }
#define WARPSIM_HALF_BINARY(Half, name, instruction, reg)                                         \
  WARPSIM_HALF_PTX(Half, name, (Half a, Half b), instruction " %0, %1, %2;", reg, reg(packed(a)), \
                   reg(packed(b)))
#define WARPSIM_HALF_TERNARY(Half, name, instruction, reg)                                    \
  WARPSIM_HALF_PTX(Half, name, (Half a, Half b, Half c), instruction " %0, %1, %2, %3;", reg, \
                   reg(packed(a)), reg(packed(b)), reg(packed(c)))
#define WARPSIM_HALF_OPERATION(DEFINE, name, suffix, instruction)               \
  DEFINE(WARPSIM_ONE, __h##name##suffix, instruction "." WARPSIM_PTX_TYPE, "h") \
  DEFINE(WARPSIM_TWO, __h##name##2##suffix, instruction "." WARPSIM_PTX_TYPE "x2", "r")
#define WARPSIM_HALF_ARITHMETIC(name)                        \
  WARPSIM_HALF_OPERATION(WARPSIM_HALF_BINARY, name, , #name) \
  WARPSIM_HALF_OPERATION(WARPSIM_HALF_BINARY, name, _rn, #name ".rn")
WARPSIM_HALF_ARITHMETIC(add)
WARPSIM_HALF_ARITHMETIC(sub)
WARPSIM_HALF_ARITHMETIC(mul)
WARPSIM_HALF_OPERATION(WARPSIM_HALF_TERNARY, fma, , "fma.rn")
WARPSIM_HALF_OPERATION(WARPSIM_HALF_TERNARY, fma, _relu, "fma.rn.relu")
#if WARPSIM_PTX_SATURATES
WARPSIM_HALF_OPERATION(WARPSIM_HALF_BINARY, add, _sat, "add.sat")
WARPSIM_HALF_OPERATION(WARPSIM_HALF_BINARY, sub, _sat, "sub.sat")
WARPSIM_HALF_OPERATION(WARPSIM_HALF_BINARY, mul, _sat, "mul.sat")
WARPSIM_HALF_OPERATION(WARPSIM_HALF_TERNARY, fma, _sat, "fma.rn.sat")
#endif
#undef WARPSIM_HALF_ARITHMETIC
#undef WARPSIM_HALF_OPERATION
#undef WARPSIM_HALF_TERNARY
#undef WARPSIM_HALF_BINARY
#undef WARPSIM_HALF_PTX

#define WARPSIM_HALF_SIGN(Half, name, change) \
  WARPSIM_HALF Half name(Half h) {            \
    auto bits = __warpsim::packed(h);         \
    bits change;                              \
    return __builtin_bit_cast(Half, bits);    \
  }
WARPSIM_HALF_SIGN(WARPSIM_ONE, __hneg, ^= 0x8000)
WARPSIM_HALF_SIGN(WARPSIM_ONE, __habs, &= 0x7fff)
WARPSIM_HALF_SIGN(WARPSIM_TWO, __hneg2, ^= 0x80008000)
WARPSIM_HALF_SIGN(WARPSIM_TWO, __habs2, &= 0x7fff7fff)
#undef WARPSIM_HALF_SIGN

// A float has more than twice the digits of either format, so rounding twice equals rounding once.
#define WARPSIM_HALF_VIA_FLOAT(name, pair_name, expression)            \
  WARPSIM_HALF WARPSIM_ONE name(WARPSIM_ONE left, WARPSIM_ONE right) { \
    const float a = left, b = right;                                   \
    return expression;                                                 \
  }                                                                    \
  WARPSIM_HALF WARPSIM_TWO pair_name(WARPSIM_TWO a, WARPSIM_TWO b) {   \
    return {name(a.x, b.x), name(a.y, b.y)};                           \
  }
WARPSIM_HALF_VIA_FLOAT(__hdiv, __h2div, a / b)
WARPSIM_HALF_VIA_FLOAT(__hmin, __hmin2, __builtin_fminf(a, b))
WARPSIM_HALF_VIA_FLOAT(__hmax, __hmax2, __builtin_fmaxf(a, b))
#undef WARPSIM_HALF_VIA_FLOAT

// A pair compares to 1.0 or 0.0 in each half (__heq2) or to whether both hold (__hbeq2).
#define WARPSIM_HALF_COMPARISON(name, expression)                       \
  WARPSIM_HALF bool __h##name(WARPSIM_ONE left, WARPSIM_ONE right) {    \
    const float a = left, b = right;                                    \
    return expression;                                                  \
  }                                                                     \
  WARPSIM_HALF WARPSIM_TWO __h##name##2(WARPSIM_TWO a, WARPSIM_TWO b) { \
    return {float(__h##name(a.x, b.x)), float(__h##name(a.y, b.y))};    \
  }                                                                     \
  WARPSIM_HALF bool __hb##name##2(WARPSIM_TWO a, WARPSIM_TWO b) {       \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                  \
  }
#define WARPSIM_HALF_RELATION(name, holds)                                   \
  WARPSIM_HALF_COMPARISON(name, !__builtin_isunordered(a, b) && a holds b)   \
  WARPSIM_HALF_COMPARISON(name##u, __builtin_isunordered(a, b) || a holds b) \
  WARPSIM_HALF bool operator holds(WARPSIM_ONE a, WARPSIM_ONE b) {           \
    return float(a) holds float(b);                                          \
  }                                                                          \
  WARPSIM_HALF bool operator holds(WARPSIM_TWO a, WARPSIM_TWO b) {           \
    return a.x holds b.x && a.y holds b.y;                                   \
  }
WARPSIM_HALF_RELATION(eq, ==)
WARPSIM_HALF_RELATION(ne, !=)
WARPSIM_HALF_RELATION(lt, <)
WARPSIM_HALF_RELATION(le, <=)
WARPSIM_HALF_RELATION(gt, >)
WARPSIM_HALF_RELATION(ge, >=)
#undef WARPSIM_HALF_RELATION
#undef WARPSIM_HALF_COMPARISON

WARPSIM_HALF bool __hisnan(WARPSIM_ONE h) {
  return __warpsim::packed(__habs(h)) > WARPSIM_INFINITY;
}
WARPSIM_HALF WARPSIM_TWO __hisnan2(WARPSIM_TWO pair) {
  return {float(__hisnan(pair.x)), float(__hisnan(pair.y))};
}
/// -1, 0 or 1.
WARPSIM_HALF int __hisinf(WARPSIM_ONE h) {
  return (__warpsim::packed(h) == WARPSIM_INFINITY) -
         (__warpsim::packed(__hneg(h)) == WARPSIM_INFINITY);
}

#ifdef __CUDA_ARCH__
#define WARPSIM_ON_DEVICE_ELSE(device, host) device
#else
#define WARPSIM_ON_DEVICE_ELSE(device, host) host
#endif
#define WARPSIM_HALF_OPERATOR(op, assign, name, pair_name)                                        \
  WARPSIM_HALF WARPSIM_ONE operator op(WARPSIM_ONE a, WARPSIM_ONE b) {                            \
    return WARPSIM_ON_DEVICE_ELSE(name(a, b), float(a) op float(b));                              \
  }                                                                                               \
  WARPSIM_HALF WARPSIM_TWO operator op(WARPSIM_TWO a, WARPSIM_TWO b) {                            \
    return WARPSIM_ON_DEVICE_ELSE(pair_name(a, b), WARPSIM_TWO(a.x op b.x, a.y op b.y));          \
  }                                                                                               \
  WARPSIM_HALF WARPSIM_ONE& operator assign(WARPSIM_ONE& a, WARPSIM_ONE b) { return a = a op b; } \
  WARPSIM_HALF WARPSIM_TWO& operator assign(WARPSIM_TWO& a, WARPSIM_TWO b) { return a = a op b; }
WARPSIM_HALF_OPERATOR(+, +=, __hadd, __hadd2)
WARPSIM_HALF_OPERATOR(-, -=, __hsub, __hsub2)
WARPSIM_HALF_OPERATOR(*, *=, __hmul, __hmul2)
WARPSIM_HALF_OPERATOR(/, /=, __hdiv, __h2div)
#undef WARPSIM_HALF_OPERATOR
#undef WARPSIM_ON_DEVICE_ELSE

#define WARPSIM_HALF_STEP(Half, op, step)                       \
  WARPSIM_HALF Half& operator op(Half& h) { return h += step; } \
  WARPSIM_HALF Half operator op(Half& h, int) {                 \
    const Half old = h;                                         \
    h += step;                                                  \
    return old;                                                 \
  }
WARPSIM_HALF_STEP(WARPSIM_ONE, ++, WARPSIM_ONE(1))
WARPSIM_HALF_STEP(WARPSIM_ONE, --, WARPSIM_ONE(-1))
WARPSIM_HALF_STEP(WARPSIM_TWO, ++, WARPSIM_TWO(1, 1))
WARPSIM_HALF_STEP(WARPSIM_TWO, --, WARPSIM_TWO(-1, -1))
#undef WARPSIM_HALF_STEP

WARPSIM_HALF WARPSIM_ONE operator+(WARPSIM_ONE h) { return h; }
WARPSIM_HALF WARPSIM_ONE operator-(WARPSIM_ONE h) { return __hneg(h); }
WARPSIM_HALF WARPSIM_TWO operator+(WARPSIM_TWO pair) { return pair; }
WARPSIM_HALF WARPSIM_TWO operator-(WARPSIM_TWO pair) { return __hneg2(pair); }

#define WARPSIM_HALF_FUNCTION(name, in_float)                                         \
  WARPSIM_INTRINSIC WARPSIM_ONE h##name(WARPSIM_ONE h) { return in_float(float(h)); } \
  WARPSIM_INTRINSIC WARPSIM_TWO h2##name(WARPSIM_TWO pair) {                          \
    return {h##name(pair.x), h##name(pair.y)};                                        \
  }
WARPSIM_HALF_FUNCTION(ceil, ceilf)
WARPSIM_HALF_FUNCTION(cos, cosf)
WARPSIM_HALF_FUNCTION(exp, expf)
WARPSIM_HALF_FUNCTION(exp10, exp10f)
WARPSIM_HALF_FUNCTION(exp2, exp2f)
WARPSIM_HALF_FUNCTION(floor, floorf)
WARPSIM_HALF_FUNCTION(log, logf)
WARPSIM_HALF_FUNCTION(log10, log10f)
WARPSIM_HALF_FUNCTION(log2, log2f)
WARPSIM_HALF_FUNCTION(rcp, __frcp_rn)
WARPSIM_HALF_FUNCTION(rint, rintf)
WARPSIM_HALF_FUNCTION(rsqrt, rsqrtf)
WARPSIM_HALF_FUNCTION(sin, sinf)
WARPSIM_HALF_FUNCTION(sqrt, sqrtf)
WARPSIM_HALF_FUNCTION(tanh, tanhf)
WARPSIM_HALF_FUNCTION(trunc, truncf)
#undef WARPSIM_HALF_FUNCTION
