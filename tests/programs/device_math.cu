// Checks the device math library against the host's long double functions: the error bounds stated
// in docs/reference/clang.md, special values, and the overloads that programs reach it through.
// Usage: device_math [samples]   (with a count of samples per function, also prints each error)
#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <random>
#include <string_view>
#include <vector>

namespace {

using Exact = long double;
constexpr Exact kPi = 3.14159265358979323846264338327950288L;
constexpr int kBlockThreads = 128;

int failures = 0;
int checked_functions = 0;
int samples = 1024;
bool print_errors = false;

// References for the functions that the C library lacks.

Exact exact_sinpi(Exact x) {
  const Exact whole = rintl(x), value = sinl(kPi * (x - whole));
  return value == 0 ? copysignl(0, x) : fmodl(whole, 2) == 0 ? value : -value;
}

Exact exact_cospi(Exact x) { return exact_sinpi(0.5L - fabsl(remainderl(x, 2))) + 0; }

Exact exact_erfcx(Exact x) {
  if (x > 100) {
    Exact sum = 1;
    for (int k = 8; k > 0; --k) sum = 1 - (2 * k - 1) / (2 * x * x) * sum;
    return sum / (x * sqrtl(kPi));
  }
  return x < -100 ? HUGE_VALL : expl(x * x) * (1 + fmal(x, x, -(x * x))) * erfcl(x);
}

/// Solves erf(x) = p, that is erfc(x) = complement, by Newton's method on the smaller of the two.
Exact exact_inverse_erf(Exact p, Exact complement) {
  if (!(complement > 0)) return complement == 0 ? HUGE_VALL : NAN;
  Exact x = p < 0.5L ? p : sqrtl(-logl(complement));
  for (int step = 0; step < 8; ++step) {
    const Exact slope = 2 / sqrtl(kPi) * expl(-x * x);
    x += (p < 0.5L ? p - erfl(x) : logl(erfcl(x) / complement) * erfcl(x)) / slope;
  }
  return x;
}

Exact exact_erfinv(Exact p) { return copysignl(exact_inverse_erf(fabsl(p), 1 - fabsl(p)), p); }

Exact exact_erfcinv(Exact c) { return c > 1 ? -exact_erfcinv(2 - c) : exact_inverse_erf(1 - c, c); }

Exact exact_normcdf(Exact x) {
  if (!(x < 0 && x > -100)) return erfcl(-x / sqrtl(2)) / 2;
  return expl(-x * x / 2) * (1 - fmal(x, x, -(x * x)) / 2) * exact_erfcx(-x / sqrtl(2)) / 2;
}

// Adapters for functions that do not return their result.

template <class T>
__host__ __device__ T frexp_significand(T x) {
  int exponent;
  return std::frexp(x, &exponent);
}

template <class T>
__host__ __device__ T frexp_exponent(T x) {
  int exponent;
  std::frexp(x, &exponent);
  return std::isfinite(x) ? exponent : 0;
}

template <class T>
__host__ __device__ T modf_part(T x, bool whole_part) {
  T whole;
  const T fraction = std::modf(x, &whole);
  return whole_part ? whole : fraction;
}

template <class T>
__host__ __device__ T remquo_quotient(T x, T y) {
  int quotient;
  return std::isnan(std::remquo(x, y, &quotient)) ? 0 : quotient % 8;
}

template <class T>
__host__ __device__ int as_shift(T y) {
  return std::fabs(y) < 5000 ? int(y) : 5000;
}

template <class T>
__host__ __device__ T classify(T x) {
  return std::isnan(x) + 2 * std::isinf(x) + 4 * std::isfinite(x) + 8 * std::isnormal(x) +
         16 * (x == x && std::signbit(x));
}

template <class T>
__device__ T sincos_part(T x, bool sine_part) {
  T sine, cosine;
  sincos(x, &sine, &cosine);
  return sine_part ? sine : cosine;
}

// Arguments: every special value, then thirds drawn evenly from the function's interesting range,
// evenly in the logarithm within it, and from all finite numbers.

struct Case {
  const char* name;
  double float_ulps, double_ulps;
  double low, high;  // the interesting range of x
  double y_range;    // that of |y|; 0 for a function of one argument
};

template <class T>
struct Arguments {
  T x, y;
};

template <class T>
std::vector<Arguments<T>> arguments_for(const Case& test) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> special = {Limits::quiet_NaN()};
  for (T value : {T(0), Limits::denorm_min(), Limits::min(), T(0.5), T(1), T(2), T(2.5), T(3),
                  T(1e6), 1 / Limits::epsilon() + 1, Limits::max(), Limits::infinity()}) {
    special.insert(special.end(), {value, -value});
  }
  std::vector<Arguments<T>> all;
  for (T x : special) {
    for (size_t i = 0; i < (test.y_range ? special.size() : 1); ++i) all.push_back({x, special[i]});
  }
  // Angles very close to a multiple of pi / 2, where reduction cancels almost every bit.
  for (int turns : {1, 2, 425, 22589, 1000003}) all.push_back({T(turns * kPi / 2), 1});
  if (sizeof(T) == sizeof(double)) all.push_back({T(std::ldexp(6381956970095103.0, 797)), 1});

  std::mt19937_64 random(1);
  const auto between = [&](double low, double high) {
    return low + (high - low) * std::ldexp(double(random()), -64);
  };
  const auto anything = [&] {
    const double octave = between(Limits::min_exponent - Limits::digits, Limits::max_exponent);
    return std::ldexp(between(-1, 1), int(octave));
  };
  for (int i = 0; i < samples; ++i) {
    const int third = 3LL * i / samples;
    double x = between(test.low, test.high), y = between(-test.y_range, test.y_range);
    if (third == 1) x *= std::exp2(between(-16, 0));
    if (third == 2) x = anything(), y = i % 2 ? anything() : y;
    all.push_back({T(x), T(y)});
  }
  return all;
}

/// The error in units of the last place. A wrong NaN or a wrong sign of zero is infinitely wrong.
template <class T>
double ulp_error(T result, Exact expected, Exact least_scale) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(result) || std::isnan(expected))
    return std::isnan(result) == std::isnan(expected) ? 0 : HUGE_VAL;
  if (result == 0 && T(expected) == 0 && std::signbit(result) != std::signbit(expected))
    return HUGE_VAL;
  if (std::isinf(expected)) return result == expected ? 0 : HUGE_VAL;
  const Exact overflow = ldexpl(1, Limits::max_exponent);
  const Exact got = std::clamp<Exact>(result, -overflow, overflow),
              want = std::clamp(expected, -overflow, overflow);
  const Exact scale =
      std::clamp<Exact>(std::max(fabsl(want), least_scale), Limits::min(), Limits::max());
  return double(fabsl(got - want) / ldexpl(Limits::epsilon(), ilogbl(scale)));
}

void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("FAIL device_math: CUDA error %d\n", int(status));
  std::exit(1);
}

template <class Function, class T>
__global__ void evaluate(const Arguments<T>* arguments, T* results, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) results[i] = Function::on_device(arguments[i].x, arguments[i].y);
}

template <class T>
using Kernel = void (*)(const Arguments<T>*, T*, int);

template <class T>
std::vector<T> run(Kernel<T> kernel, const std::vector<Arguments<T>>& arguments) {
  const int count = arguments.size();
  std::vector<T> results(count);
  Arguments<T>* device_arguments;
  T* device_results;
  require(cudaMalloc(&device_arguments, count * sizeof(Arguments<T>)));
  require(cudaMalloc(&device_results, count * sizeof(T)));
  require(cudaMemcpy(device_arguments, arguments.data(), count * sizeof(Arguments<T>),
                     cudaMemcpyHostToDevice));
  kernel<<<(count + kBlockThreads - 1) / kBlockThreads, kBlockThreads>>>(device_arguments,
                                                                         device_results, count);
  require(cudaGetLastError());
  require(cudaMemcpy(results.data(), device_results, count * sizeof(T), cudaMemcpyDeviceToHost));
  require(cudaFree(device_arguments));
  require(cudaFree(device_results));
  return results;
}

template <class T>
__attribute__((noinline)) double worst_error(const Case& test, Kernel<T> kernel,
                                             Exact (*reference)(T, T)) {
  const auto arguments = arguments_for<T>(test);
  const auto results = run(kernel, arguments);
  const bool is_lgamma = std::string_view(test.name) == "lgamma";
  double worst = 0;
  size_t where = 0;
  for (size_t i = 0; i < results.size(); ++i) {
    const auto [x, y] = arguments[i];
    // Around its negative zeros lgamma is a difference of two terms about as large as x.
    const double error = ulp_error(results[i], reference(x, y), is_lgamma && x < 0 ? -x : 0);
    if (error > worst) worst = error, where = i;
  }
  if (worst > (sizeof(T) == sizeof(float) ? test.float_ulps : test.double_ulps)) {
    const auto [x, y] = arguments[where];
    std::printf("FAIL device_math: %zu-bit %s(%a, %a) = %a, expected %La: %.2f ulp\n",
                8 * sizeof(T), test.name, x, y, results[where], reference(x, y), worst);
    ++failures;
  }
  return worst;
}

template <class Function>
void check(const Case& test) {
  const double single = worst_error<float>(test, evaluate<Function, float>, Function::reference);
  const double twice = worst_error<double>(test, evaluate<Function, double>, Function::reference);
  if (print_errors) std::printf("%-18s float %5.2f   double %5.2f\n", test.name, single, twice);
  ++checked_functions;
}

// Each row gives a name, the device and reference expressions, then the rest of its Case.
// remainder is exact but listed here: glibc's double version can give a zero the wrong sign.
// clang-format off
#define APPROXIMATE_FUNCTIONS(ROW) \
  ROW(sin, sin(x), sinl(x), 2, 2, -1e3, 1e3, 0) \
  ROW(cos, std::cos(x), cosl(x), 2, 2, -1e3, 1e3, 0) \
  ROW(tan, tan(x), tanl(x), 2, 2, -1e3, 1e3, 0) \
  ROW(sincos_sine, sincos_part(x, true), sinl(x), 2, 2, -2e5, 2e5, 0) \
  ROW(sincos_cosine, sincos_part(x, false), cosl(x), 2, 2, -4e9, 4e9, 0) \
  ROW(sinpi, sinpi(x), exact_sinpi(x), 2, 2, -9, 9, 0) \
  ROW(cospi, cospi(x), exact_cospi(x), 2, 2, -9, 9, 0) \
  ROW(asin, asin(x), asinl(x), 2, 2, -1, 1, 0) \
  ROW(acos, acos(x), acosl(x), 2, 2, -1, 1, 0) \
  ROW(atan, atan(x), atanl(x), 2, 2, -5, 5, 0) \
  ROW(atan2, atan2(x, y), atan2l(x, y), 2, 2, -5, 5, 5) \
  ROW(sinh, sinh(x), sinhl(x), 2, 2, -720, 720, 0) \
  ROW(cosh, cosh(x), coshl(x), 2, 2, -720, 720, 0) \
  ROW(tanh, tanh(x), tanhl(x), 2, 2, -20, 20, 0) \
  ROW(asinh, asinh(x), asinhl(x), 2, 2, -9, 9, 0) \
  ROW(acosh, acosh(x), acoshl(x), 3, 3, 1, 3, 0) \
  ROW(atanh, atanh(x), atanhl(x), 2, 2, -1, 1, 0) \
  ROW(exp, std::exp(x), expl(x), 3, 1, -750, 750, 0) \
  ROW(exp2, exp2(x), exp2l(x), 3, 1, -1080, 1080, 0) \
  ROW(exp10, exp10(x), powl(10, x), 3, 1, -330, 330, 0) \
  ROW(expm1, expm1(x), expm1l(x), 2, 2, -50, 50, 0) \
  ROW(log, std::log(x), logl(x), 1, 1, 0, 4, 0) \
  ROW(log2, log2(x), log2l(x), 2, 2, 0, 4, 0) \
  ROW(log10, log10(x), log10l(x), 2, 2, 0, 4, 0) \
  ROW(log1p, log1p(x), log1pl(x), 2, 2, -1, 3, 0) \
  ROW(pow, std::pow(x, y), powl(x, y), 2, 2, 0, 20, 30) \
  ROW(pow_near_one, pow(x, y), powl(x, y), 2, 2, 0.6, 1.5, 2100) \
  ROW(remainder, remainder(x, y), remainderl(x, y), 0, 0, -99, 99, 3) \
  ROW(rsqrt, rsqrt(x), 1 / sqrtl(x), 2, 2, 0, 9, 0) \
  ROW(cbrt, cbrt(x), cbrtl(x), 1, 1, -9, 9, 0) \
  ROW(rcbrt, rcbrt(x), 1 / cbrtl(x), 1, 1, -9, 9, 0) \
  ROW(hypot, hypot(x, y), hypotl(x, y), 2, 2, -9, 9, 9) \
  ROW(rhypot, rhypot(x, y), 1 / hypotl(x, y), 3, 3, -9, 9, 9) \
  ROW(norm3d, norm3d(x, y, x), hypotl(hypotl(x, y), x), 2, 2, -9, 9, 9) \
  ROW(erf, erf(x), erfl(x), 2, 2, -6, 6, 0) \
  ROW(erfc, erfc(x), erfcl(x), 4, 4, -6, 28, 0) \
  ROW(erfcx, erfcx(x), exact_erfcx(x), 4, 4, -27, 100, 0) \
  ROW(normcdf, normcdf(x), exact_normcdf(x), 4, 4, -39, 9, 0) \
  ROW(erfinv, erfinv(x), exact_erfinv(x), 3, 3, -1, 1, 0) \
  ROW(erfcinv, erfcinv(x), exact_erfcinv(x), 4, 4, 0, 2, 0) \
  ROW(normcdfinv, normcdfinv(x), 0 - sqrtl(2) * exact_erfcinv(2.0L * x), 5, 5, 0, 1, 0) \
  ROW(tgamma, tgamma(x), tgammal(x), 3, 3, -185, 175, 0) \
  ROW(lgamma, lgamma(x), lgammal(x), 5, 5, -20, 20, 0)

// These must match the host's function of the same precision bit for bit.
#define EXACT_FUNCTIONS(ROW) \
  ROW(sqrt, std::sqrt(x), 0) \
  ROW(floor, std::floor(x), 0) \
  ROW(ceil, std::ceil(x), 0) \
  ROW(trunc, std::trunc(x), 0) \
  ROW(rint, std::rint(x), 0) \
  ROW(nearbyint, std::nearbyint(x), 0) \
  ROW(round, std::round(x), 0) \
  ROW(lround, std::fabs(x) < T(1e18) ? T(std::lround(x)) : 0, 0) \
  ROW(llrint, std::fabs(x) < T(1e18) ? T(std::llrint(x)) : 0, 0) \
  ROW(fmod, std::fmod(x, y), 3) \
  ROW(remquo, remquo_quotient(x, y), 3) \
  ROW(frexp, frexp_significand(x), 0) \
  ROW(frexp_exponent, frexp_exponent(x), 0) \
  ROW(modf, modf_part(x, false), 0) \
  ROW(modf_whole, modf_part(x, true), 0) \
  ROW(ldexp, std::ldexp(x, as_shift(y)), 1100) \
  ROW(scalbn, std::scalbn(x, as_shift(y)), 160) \
  ROW(ilogb, T(std::ilogb(x == x ? x : 0)), 0) \
  ROW(logb, std::logb(x), 0) \
  ROW(nextafter, std::nextafter(x, y), 3) \
  ROW(fdim, std::fdim(x, y), 99) \
  ROW(fma, std::fma(x, y, x), 3) \
  ROW(classification, classify(x), 0)
// clang-format on

#define DEFINE_APPROXIMATE(name, device, exact, ...) \
  struct Function_##name {                           \
    template <class T>                               \
    static __device__ T on_device(T x, T y) {        \
      return device;                                 \
    }                                                \
    template <class T>                               \
    static Exact reference(T x, T y) {               \
      return exact;                                  \
    }                                                \
  };
#define DEFINE_EXACT(name, expression, y_range) DEFINE_APPROXIMATE(name, expression, expression, )
APPROXIMATE_FUNCTIONS(DEFINE_APPROXIMATE)
EXACT_FUNCTIONS(DEFINE_EXACT)

/// Sets a bit for each spelling that gives a wrong answer. `two` is opaque to the compiler.
__global__ void try_overloads(int two, unsigned* wrong) {
  const float x = two;
  static_assert(sizeof(sin(x)) == sizeof(float) && sizeof(std::pow(x, x)) == sizeof(float), "");
  static_assert(sizeof(sin(two)) == sizeof(double) && sizeof(pow(x, two)) == sizeof(double), "");
  const std::complex<float> z(x, 1);
  const bool right[] = {
      sinf(x) == std::sin(x),
      std::exp(two) == exp(double(two)) && log(two) == std::log(double(two)),
      pow(x, 10) == 1024 && std::pow(two + 1, two) == 9 && powf(-5 * x, 3) == -1000,
      pow(5.0 * two, 22) == 1e22 && exp10(11.0 * two) == 1e22 && exp2f(x) == 4,
      log2f(4 * x) == 3 && log10(500.0 * two) == 3 && cbrtf(13.5f * x) == 3,
      tgammaf(3 * x) == 120 && tgamma(11.5 * two) == 1124000727777607680000.0,
      fmod(7, two) == 1 && std::atan2(0, x) == 0 && std::hypot(x, 3.0f, 6.0f) == 7,
      min(two, 1) == 1 && max(two, 3u) == 3 && min(x, 0.5) == 0.5 && std::max(x, 1.0f) == x,
      abs(-two) == 2 && abs(-x - 0.5f) == 2.5f && std::abs(-1LL * two) == 2,
      fmaxf(x, NAN) == x && fmin(nan(""), 1.0 * two) == 2 && isnan(sqrtf(-x)),
      z * z == std::complex<float>(3, 4) && z * z / z == z && std::abs(z * z) == 5,
  };
  unsigned bit = 1;
  *wrong = 0;
  for (bool holds : right) {
    if (!holds) *wrong |= bit;
    bit <<= 1;
  }
}

void check_overloads() {
  unsigned wrong, *device_wrong;
  require(cudaMalloc(&device_wrong, sizeof wrong));
  try_overloads<<<1, 1>>>(2, device_wrong);
  require(cudaGetLastError());
  require(cudaMemcpy(&wrong, device_wrong, sizeof wrong, cudaMemcpyDeviceToHost));
  require(cudaFree(device_wrong));
  if (wrong == 0) return;
  std::printf("FAIL device_math: overloads, rows %#x\n", wrong);
  ++failures;
}

}  // namespace

int main(int argc, char** argv) {
  print_errors = argc > 1;
  if (argc > 1) samples = std::atoi(argv[1]);
  if (samples < 1) {
    std::printf("FAIL device_math: the sample count must be positive\n");
    return 1;
  }
#define CHECK_APPROXIMATE(name, device, exact, ...) check<Function_##name>({#name, __VA_ARGS__});
#define CHECK_EXACT(name, expression, y_range) \
  check<Function_##name>({#name, 0, 0, -99, 99, y_range});
  APPROXIMATE_FUNCTIONS(CHECK_APPROXIMATE)
  EXACT_FUNCTIONS(CHECK_EXACT)
  check_overloads();
  if (failures > 0) return 1;
  std::printf("PASS device_math functions=%d\n", checked_functions);
  return 0;
}
