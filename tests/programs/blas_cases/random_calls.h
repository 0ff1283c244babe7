// Every call that computes, with random shapes, steps and options, against the reference.
#pragma once

#include "operands.h"

#define OK(call) CHECK((call) == CUBLAS_STATUS_SUCCESS)
#define IN_FOUR(S, D, C, Z, ...)                             \
  OK(type.code == kS.code   ? cublas##S(handle, __VA_ARGS__) \
     : type.code == kD.code ? cublas##D(handle, __VA_ARGS__) \
     : type.code == kC.code ? cublas##C(handle, __VA_ARGS__) \
                            : cublas##Z(handle, __VA_ARGS__))
#define CALL(stem, ...) IN_FOUR(S##stem, D##stem, C##stem, Z##stem, __VA_ARGS__)
/// The first for a real type. For a complex one, the second if the round is Hermitian.
#define CALL_EITHER(real, plain, hermitian, ...)                        \
  if (mirror == CUBLAS_OP_C) {                                          \
    IN_FOUR(S##real, D##real, C##hermitian, Z##hermitian, __VA_ARGS__); \
  } else {                                                              \
    IN_FOUR(S##real, D##real, C##plain, Z##plain, __VA_ARGS__);         \
  }
#define VECTOR(x) x, (x).increment
#define MATRIX(a) a, (a).leading

struct Round {
  cublasHandle_t handle;
  Type type;
  Type real = type.bytes == 4 ? kS : kD;
  bool on_host = pick(2) == 0;
  int m = size(), n = size(), k = size();
  cublasOperation_t op = cublasOperation_t(pick(3)), op_b = cublasOperation_t(pick(3));
  cublasOperation_t mirror = pick(2) == 0 ? CUBLAS_OP_T : CUBLAS_OP_C;
  cublasFillMode_t fill = cublasFillMode_t(pick(2));
  cublasDiagType_t unit = cublasDiagType_t(pick(2));
  cublasSideMode_t side = cublasSideMode_t(pick(2));
  Operand alpha = scalar(type), beta = scalar(type);
  Operand real_alpha = scalar(real), real_beta = scalar(real);

  static int size() { return pick(pick(4) == 0 ? 36 : 10); }
  Operand scalar(Type of) const { return {of, {1, 1, 1, 1}, on_host}; }
  Operand vector(int length) const {
    constexpr int kIncrements[] = {1, 1, 1, 2, 3, -1, -2};
    return {type, {length, 1, kIncrements[pick(7)], 0}};
  }
  static Layout layout(int rows, int columns, cublasOperation_t by = CUBLAS_OP_N) {
    if (by != CUBLAS_OP_N) std::swap(rows, columns);
    return {rows, columns, 1, rows + (rows == 0) + pick(3)};
  }
  Operand matrix(int rows, int columns, cublasOperation_t by = CUBLAS_OP_N) const {
    return {type, layout(rows, columns, by)};
  }
  Operand square(int order) const { return {type, layout(order, order), false, true}; }

  void reductions() {
    Operand x = vector(n), y = vector(n), index = scalar(kInt), sum = scalar(real),
            dot = scalar(type);
    const Matrix values = x.old();
    const auto size_of = [&](int i) {
      return fabs(values(i, 0).real()) + fabs(values(i, 0).imag());
    };
    int largest = 0, smallest = 0;
    double sizes = 0, squares = 0;
    for (int i = 0; i < n && x.increment > 0; ++i) {
      if (i == 0 || size_of(i) > size_of(largest - 1)) largest = i + 1;
      if (i == 0 || size_of(i) < size_of(smallest - 1)) smallest = i + 1;
      sizes += size_of(i);
      squares += norm(values(i, 0));
    }
    IN_FOUR(Isamax, Idamax, Icamax, Izamax, n, VECTOR(x), index);
    CHECK(index.holds(largest));
    IN_FOUR(Isamin, Idamin, Icamin, Izamin, n, VECTOR(x), index);
    CHECK(index.holds(smallest));
    IN_FOUR(Sasum, Dasum, Scasum, Dzasum, n, VECTOR(x), sum);
    CHECK(sum.holds(sizes));
    IN_FOUR(Snrm2, Dnrm2, Scnrm2, Dznrm2, n, VECTOR(x), sum);
    CHECK(sum.holds(sqrt(squares)));
    CALL_EITHER(dot, dotu, dotc, n, VECTOR(x), VECTOR(y), dot)
    CHECK(dot.holds(after(mirror, values) * y.old()));
  }

  void vectors() {
    Operand x = vector(n), y = vector(n), z = vector(n);
    CALL(axpy, n, alpha, VECTOR(x), VECTOR(y));
    CHECK(y.holds(alpha.scalar() * x.old() + y.old()));
    CALL(copy, n, VECTOR(z), VECTOR(y));
    CALL(swap, n, VECTOR(x), VECTOR(y));
    CHECK(x.holds(z.old()) && y.holds(x.old()));
    IN_FOUR(Srot, Drot, Csrot, Zdrot, n, VECTOR(x), VECTOR(y), real_alpha, real_beta);
    CHECK(x.holds(real_alpha.scalar() * z.old() + real_beta.scalar() * x.old()));
    CHECK(y.holds(real_alpha.scalar() * x.old() + -real_beta.scalar() * z.old()));
    CALL(scal, n, alpha, VECTOR(z));
    IN_FOUR(Sscal, Dscal, Csscal, Zdscal, n, real_beta, VECTOR(z));
    CHECK(z.holds((z.increment > 0 ? alpha.scalar() * real_beta.scalar() : 1) * z.old()));
  }

  void general_by_vector() {
    Operand a = matrix(m, n, op), x = vector(n), y = vector(m), b = matrix(m, n);
    CALL_EITHER(ger, geru, gerc, m, n, alpha, VECTOR(y), VECTOR(x), MATRIX(b))
    CHECK(b.holds(alpha.scalar() * y.old() * after(mirror, x.old()) + b.old()));
    CALL(gemv, op, a.rows, a.columns, alpha, MATRIX(a), VECTOR(x), beta, VECTOR(y));
    CHECK(y.holds(alpha.scalar() * after(op, a.old()) * x.old() +
                  (n == 0 ? 1 : beta.scalar()) * y.old()));
  }

  /// Whether half of `c` has become that of `whole`. A call with nothing to do may leave it.
  bool has_half_of(Operand& c, cublasOperation_t by, const Matrix& whole) const {
    return c.is_near(with_diagonal_for(by, c.now()),
                     with_diagonal_for(by, joined(fill, whole, c.old())));
  }

  void square_by_vector() {
    constexpr cublasOperation_t kH = CUBLAS_OP_C;
    Operand a = square(n), b = square(n), x = vector(n), y = vector(n);
    IN_FOUR(Ssyr2, Dsyr2, Cher2, Zher2, fill, n, alpha, VECTOR(x), VECTOR(y), MATRIX(b));
    const Matrix outer = alpha.scalar() * x.old() * after(kH, y.old());
    CHECK(has_half_of(b, kH, outer + after(kH, outer) + b.old()));
    IN_FOUR(Ssymv, Dsymv, Chemv, Zhemv, fill, n, alpha, MATRIX(a), VECTOR(x), beta, VECTOR(y));
    CHECK(
        y.holds(alpha.scalar() * mirrored(fill, kH, a.old()) * x.old() + beta.scalar() * y.old()));
    CALL(trmv, fill, op, unit, n, MATRIX(a), VECTOR(x));
    CHECK(x.holds(after(op, triangle(fill, unit, a.old())) * x.old()));
    CALL(trsv, fill, op, unit, n, MATRIX(a), VECTOR(x));
    CHECK(x.holds(x.old()));
    IN_FOUR(Ssyr, Dsyr, Cher, Zher, fill, n, real_alpha, VECTOR(x), MATRIX(a));
    CHECK(has_half_of(a, kH, real_alpha.scalar() * x.old() * after(kH, x.old()) + a.old()));
  }

  void square_by_matrix() {
    Operand a = square(side == CUBLAS_SIDE_LEFT ? m : n), b = matrix(m, n), c = matrix(m, n);
    CALL_EITHER(symm, symm, hemm, side, fill, m, n, alpha, MATRIX(a), MATRIX(b), beta, MATRIX(c))
    CHECK(c.holds(alpha.scalar() * from_side(side, mirrored(fill, mirror, a.old()), b.old()) +
                  beta.scalar() * c.old()));
    Operand& product = pick(2) == 0 ? b : c;
    CALL(trmm, side, fill, op, unit, m, n, alpha, MATRIX(a), MATRIX(b), MATRIX(product));
    CHECK(product.holds(alpha.scalar() *
                        from_side(side, after(op, triangle(fill, unit, a.old())), b.old())));
    CALL(trsm, side, fill, op, unit, m, n, beta, MATRIX(a), MATRIX(product));
    CHECK(product.holds(alpha.scalar() * beta.scalar() * b.old()));
  }

  void rank_updates() {
    const cublasOperation_t by = op == CUBLAS_OP_N ? op : mirror;
    Operand a = matrix(n, k, by), b = matrix(n, k, by), c = matrix(n, n), d = matrix(n, n);
    const Operand& once = mirror == CUBLAS_OP_C ? real_alpha : alpha;
    const Operand& kept = mirror == CUBLAS_OP_C ? real_beta : beta;
    const Matrix left = after(by, a.old());
    CALL_EITHER(syrk, syrk, herk, fill, by, n, k, once, MATRIX(a), kept, MATRIX(c))
    CHECK(has_half_of(c, mirror,
                      once.scalar() * left * after(mirror, left) + kept.scalar() * c.old()));
    CALL_EITHER(syr2k, syr2k, her2k, fill, by, n, k, alpha, MATRIX(a), MATRIX(b), kept, MATRIX(d))
    const Matrix half = alpha.scalar() * left * after(mirror, after(by, b.old()));
    CHECK(has_half_of(d, mirror, half + after(mirror, half) + kept.scalar() * d.old()));
  }

  void elementwise() {
    Operand a = matrix(m, n, op), b = matrix(m, n, op_b), c = matrix(m, n), d = matrix(m, n);
    Operand x = vector(side == CUBLAS_SIDE_LEFT ? m : n);
    Operand& sum = op == CUBLAS_OP_N && pick(2) == 0 ? a : c;
    CALL(geam, op, op_b, m, n, alpha, MATRIX(a), beta, MATRIX(b), MATRIX(sum));
    CHECK(sum.holds(alpha.scalar() * after(op, a.old()) + beta.scalar() * after(op_b, b.old())));
    CALL(dgmm, side, m, n, MATRIX(d), VECTOR(x), MATRIX(c));
    CHECK(c.holds(from_side(side, diagonal_of(x.old()), d.old())));
  }

  static Operand batch(Type of, Layout one, int count, bool may_share) {
    if (of.bytes == 1) one.leading = (one.leading + 3) / 4 * 4;
    one.count = count;
    one.stride = may_share && pick(3) == 0 ? 0 : one.leading * (one.columns + pick(2));
    return {of, one};
  }

  /// Without a compute type, it makes a call that names the type.
  void products(Type factors, Type result, Type scalars, int compute) {
    const int form = pick(3), count = form == 0 ? 1 : 1 + pick(3);
    const Operand scale = scalar(scalars), kept = scalar(scalars);
    Operand a = batch(factors, layout(m, k, op), count, true);
    Operand b = batch(factors, layout(k, n, op_b), count, true);
    Operand c = batch(result, layout(m, n), count, false);
    const Operand as(kD, {count, 1, 1, 0}), bs(kD, {count, 1, 1, 0}), cs(kD, {count, 1, 1, 0});
    for (int i = 0; i < count; ++i) {
      void* const members[] = {a.member(i), b.member(i), c.member(i)};
      void** const arrays[] = {as, bs, cs};
      for (int j = 0; j < 3; ++j)
        cudaMemcpy(arrays[j] + i, &members[j], sizeof(void*), cudaMemcpyHostToDevice);
    }
#define START op, op_b, m, n, k, scale
#define PLAIN START, MATRIX(a), MATRIX(b), kept, MATRIX(c)
#define INDIRECT START, as, a.leading, bs, b.leading, kept, cs, c.leading, count
#define STRIDED START, MATRIX(a), a.stride, MATRIX(b), b.stride, kept, MATRIX(c), c.stride, count
#define TYPED(in_a, in_b, in_c)                                                                 \
  START, in_a, factors.code, a.leading, in_b, factors.code, b.leading, kept, in_c, result.code, \
      c.leading
    const auto precision = cublasComputeType_t(compute);
    if (compute == CUBLAS_COMPUTE_32F && form == 0 && pick(2) == 0) {
      OK(scalars.parts == 1 ? cublasSgemmEx(handle, TYPED(a, b, c))
                            : cublasCgemmEx(handle, TYPED(a, b, c)));
    } else if (compute != 0) {
      OK(form == 0 ? cublasGemmEx(handle, TYPED(a, b, c), precision, CUBLAS_GEMM_DEFAULT)
         : form == 1
             ? cublasGemmBatchedEx(handle, TYPED(as, bs, cs), count, precision, CUBLAS_GEMM_DEFAULT)
             : cublasGemmStridedBatchedEx(handle, START, a, factors.code, a.leading, a.stride, b,
                                          factors.code, b.leading, b.stride, kept, c, result.code,
                                          c.leading, c.stride, count, precision,
                                          CUBLAS_GEMM_DEFAULT_TENSOR_OP));
    } else if (factors.code == kHalf.code) {
      OK(form == 0   ? cublasHgemm(handle, PLAIN)
         : form == 1 ? cublasHgemmBatched(handle, INDIRECT)
                     : cublasHgemmStridedBatched(handle, STRIDED));
    } else {
      if (form == 0) CALL(gemm, PLAIN);
      if (form == 1) CALL(gemmBatched, INDIRECT);
      if (form == 2) CALL(gemmStridedBatched, STRIDED);
    }
    for (int i = 0; i < count; ++i) {
      CHECK(c.holds(
          scale.scalar() * (after(op, a.old(i)) * after(op_b, b.old(i))) + kept.scalar() * c.old(i),
          i));
    }
  }

  void run() {
    OK(cublasSetPointerMode(handle,
                            on_host ? CUBLAS_POINTER_MODE_HOST : CUBLAS_POINTER_MODE_DEVICE));
    reductions();
    vectors();
    general_by_vector();
    square_by_vector();
    square_by_matrix();
    rank_updates();
    elementwise();
    products(type, type, type, 0);
    products(type, type, type, type.bytes == 4 ? CUBLAS_COMPUTE_32F_PEDANTIC : CUBLAS_COMPUTE_64F);
    const Type narrow = pick(2) == 0 ? kHalf : kBfloat;
    products(narrow, pick(2) == 0 ? narrow : kS, kS, CUBLAS_COMPUTE_32F);
    products(kHalf, kHalf, kHalf, pick(2) * CUBLAS_COMPUTE_16F);
    products(kByte, kInt, kInt, CUBLAS_COMPUTE_32I);
    // The terms are large, and may cancel.
    Type sums = type.parts == 1 ? kS : kC;
    sums.tolerance = 1e-3;
    products(type.parts == 1 ? kByte : kComplexByte, sums, sums, CUBLAS_COMPUTE_32F);
  }
};

inline void make_random_calls(cublasHandle_t handle, int seed, int rounds) {
  random_state = seed;
  for (int round = 0; round < rounds; ++round) {
    for (const Type type : {kS, kD, kC, kZ}) Round{handle, type}.run();
  }
}
