// Level 3, on symmetric, Hermitian and triangular matrices.
#include "cublas/job.h"

namespace warpsim::blas {
namespace {

/// The square matrix that multiplies one of `m` by `n` from that side.
Operand square_beside(const Job& job, cublasSideMode_t side, int m, int n, const void* a, int lda) {
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  return job.matrix("A", a, order, order, lda);
}

cublasStatus_t symmetric_product(const Routine& routine, const Call& call, cublasHandle_t handle,
                                 cublasSideMode_t side, cublasFillMode_t fill, int m, int n,
                                 const Number* alpha, const Number* a, int lda, const Number* b,
                                 int ldb, const Number* beta, Number* c, int ldc) {
  return with_job(call, handle, [&](const Job& job) {
    const char from = letter_of(side);
    const char half = letter_of(fill);
    const Operand square = square_beside(job, side, m, n, a, lda);
    const Operand other = job.matrix("B", b, m, n, ldb);
    const Operand result = job.matrix("C", c, m, n, ldc);
    if (m == 0 || n == 0) return;
    job.submit(routine, {from, half, m, n, job.scalar("alpha", alpha), square, other,
                         job.scalar("beta", beta), result.as_output()});
  });
}

struct RankUpdate {
  Routine routine;
  bool hermitian;
  bool has_b;

  cublasStatus_t operator()(const Call& call, cublasHandle_t handle, cublasFillMode_t fill,
                            cublasOperation_t op, int n, int k, const void* alpha, const Number* a,
                            int lda, const Number* b, int ldb, const void* beta, Number* c,
                            int ldc) const {
    return with_job(call, handle, [&](const Job& job) {
      const char half = letter_of(fill);
      // cuBLAS takes either kind of transposition for the one that makes sense.
      const char letter = letter_of(op) == 'N' ? 'N' : hermitian ? 'C' : 'T';
      std::vector<Operand> factors{job.matrix("A", a, n, k, lda, op)};
      if (has_b) factors.push_back(job.matrix("B", b, n, k, ldb, op));
      const Operand result = job.matrix("C", c, n, n, ldc);
      if (n == 0) return;
      const cudaDataType beta_type = hermitian ? real_type_of(call.type) : call.type;
      std::vector<Operand> operands{half, letter, n, k,
                                    job.scalar("alpha", alpha, has_b ? call.type : beta_type)};
      for (const Operand& factor : factors) operands.push_back(factor);
      operands.push_back(job.scalar("beta", beta, beta_type));
      operands.push_back(result.as_output());
      job.submit(routine, std::move(operands));
    });
  }
};

/// BLAS turns its copy of B into the result.
cublasStatus_t triangular_product(const Routine& routine, const Call& call, cublasHandle_t handle,
                                  cublasSideMode_t side, cublasFillMode_t fill,
                                  cublasOperation_t op, cublasDiagType_t diagonal, int m, int n,
                                  const Number* alpha, const Number* a, int lda, const Number* b,
                                  int ldb, Number* c, int ldc) {
  return with_job(call, handle, [&](const Job& job) {
    std::vector<Operand> operands{
        letter_of(side), letter_of(fill), letter_of(op), letter_of(diagonal), m, n};
    const Operand triangle = square_beside(job, side, m, n, a, lda);
    const Operand from = job.matrix("B", b, m, n, ldb);
    const Operand to = job.matrix("C", c, m, n, ldc);
    if (m == 0 || n == 0) return;
    for (const Operand& operand : {job.scalar("alpha", alpha), triangle, from})
      operands.push_back(operand);
    job.submit([=, type = call.type](const Locate& locate) {
      const PackedArguments arguments(operands, locate);
      routine.call(type, arguments.pointers());
      arguments.last().write_to(to, locate);
    });
  });
}

}  // namespace

cublasStatus_t symm(const Call& call, cublasHandle_t handle, cublasSideMode_t side,
                    cublasFillMode_t fill, int m, int n, const Number* alpha, const Number* a,
                    int lda, const Number* b, int ldb, const Number* beta, Number* c, int ldc) {
  return symmetric_product(WARPSIM_ROUTINE(symm), call, handle, side, fill, m, n, alpha, a, lda, b,
                           ldb, beta, c, ldc);
}

cublasStatus_t hemm(const Call& call, cublasHandle_t handle, cublasSideMode_t side,
                    cublasFillMode_t fill, int m, int n, const Number* alpha, const Number* a,
                    int lda, const Number* b, int ldb, const Number* beta, Number* c, int ldc) {
  return symmetric_product({ssymm_, dsymm_, chemm_, zhemm_}, call, handle, side, fill, m, n, alpha,
                           a, lda, b, ldb, beta, c, ldc);
}

cublasStatus_t syrk(const Call& call, cublasHandle_t handle, cublasFillMode_t fill,
                    cublasOperation_t op, int n, int k, const Number* alpha, const Number* a,
                    int lda, const Number* beta, Number* c, int ldc) {
  const RankUpdate update{WARPSIM_ROUTINE(syrk), false, false};
  return update(call, handle, fill, op, n, k, alpha, a, lda, nullptr, 0, beta, c, ldc);
}

cublasStatus_t herk(const Call& call, cublasHandle_t handle, cublasFillMode_t fill,
                    cublasOperation_t op, int n, int k, const Real* alpha, const Number* a, int lda,
                    const Real* beta, Number* c, int ldc) {
  const RankUpdate update{{ssyrk_, dsyrk_, cherk_, zherk_}, true, false};
  return update(call, handle, fill, op, n, k, alpha, a, lda, nullptr, 0, beta, c, ldc);
}

cublasStatus_t syr2k(const Call& call, cublasHandle_t handle, cublasFillMode_t fill,
                     cublasOperation_t op, int n, int k, const Number* alpha, const Number* a,
                     int lda, const Number* b, int ldb, const Number* beta, Number* c, int ldc) {
  const RankUpdate update{WARPSIM_ROUTINE(syr2k), false, true};
  return update(call, handle, fill, op, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

cublasStatus_t her2k(const Call& call, cublasHandle_t handle, cublasFillMode_t fill,
                     cublasOperation_t op, int n, int k, const Number* alpha, const Number* a,
                     int lda, const Number* b, int ldb, const Real* beta, Number* c, int ldc) {
  const RankUpdate update{{ssyr2k_, dsyr2k_, cher2k_, zher2k_}, true, true};
  return update(call, handle, fill, op, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

cublasStatus_t trmm(const Call& call, cublasHandle_t handle, cublasSideMode_t side,
                    cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal, int m,
                    int n, const Number* alpha, const Number* a, int lda, const Number* b, int ldb,
                    Number* c, int ldc) {
  return triangular_product(WARPSIM_ROUTINE(trmm), call, handle, side, fill, op, diagonal, m, n,
                            alpha, a, lda, b, ldb, c, ldc);
}

cublasStatus_t trsm(const Call& call, cublasHandle_t handle, cublasSideMode_t side,
                    cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal, int m,
                    int n, const Number* alpha, const Number* a, int lda, Number* b, int ldb) {
  return triangular_product(WARPSIM_ROUTINE(trsm), call, handle, side, fill, op, diagonal, m, n,
                            alpha, a, lda, b, ldb, b, ldb);
}

}  // namespace warpsim::blas
