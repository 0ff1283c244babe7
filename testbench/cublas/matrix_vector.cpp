// Level 2. A real matrix that is symmetric is Hermitian too, so one function serves both.
#include "cublas/job.h"

namespace warpsim::blas {
namespace {

Operand moving_vector(const Job& job, const char* name, const void* pointer, int n, int increment) {
  require(increment != 0, "a vector's increment is 0");
  return job.vector(name, pointer, n, increment);
}

cublasStatus_t ger(const Routine& routine, const Call& call, cublasHandle_t handle, int m, int n,
                   const Number* alpha, const Number* x, int incx, const Number* y, int incy,
                   Number* a, int lda) {
  return with_job(call, handle, [&](const Job& job) {
    const Operand matrix = job.matrix("A", a, m, n, lda);
    const Operand left = moving_vector(job, "x", x, m, incx);
    const Operand right = moving_vector(job, "y", y, n, incy);
    if (m == 0 || n == 0) return;
    job.submit(routine, {m, n, job.scalar("alpha", alpha), left, right, matrix.as_output()});
  });
}

cublasStatus_t apply_triangle(const Routine& routine, const Call& call, cublasHandle_t handle,
                              cublasFillMode_t fill, cublasOperation_t op,
                              cublasDiagType_t diagonal, int n, const Number* a, int lda, Number* x,
                              int incx) {
  return with_job(call, handle, [&](const Job& job) {
    std::vector<Operand> operands{letter_of(fill),
                                  letter_of(op),
                                  letter_of(diagonal),
                                  n,
                                  job.matrix("A", a, n, n, lda),
                                  moving_vector(job, "x", x, n, incx).as_output()};
    if (n != 0) job.submit(routine, std::move(operands));
  });
}

}  // namespace

cublasStatus_t gemv(const Call& call, cublasHandle_t handle, cublasOperation_t op, int m, int n,
                    const Number* alpha, const Number* a, int lda, const Number* x, int incx,
                    const Number* beta, Number* y, int incy) {
  return with_job(call, handle, [&](const Job& job) {
    const char letter = letter_of(op);
    // cuBLAS lets only this call have no leading dimension for no rows.
    const Operand matrix = job.matrix("A", a, m, n, m == 0 && lda == 0 ? 1 : lda);
    const Operand from = moving_vector(job, "x", x, op == CUBLAS_OP_N ? n : m, incx);
    const Operand to = moving_vector(job, "y", y, op == CUBLAS_OP_N ? m : n, incy);
    if (m == 0 || n == 0) return;
    job.submit(WARPSIM_ROUTINE(gemv), {letter, m, n, job.scalar("alpha", alpha), matrix, from,
                                       job.scalar("beta", beta), to.as_output()});
  });
}

cublasStatus_t geru(const Call& call, cublasHandle_t handle, int m, int n, const Number* alpha,
                    const Number* x, int incx, const Number* y, int incy, Number* a, int lda) {
  return ger({sger_, dger_, cgeru_, zgeru_}, call, handle, m, n, alpha, x, incx, y, incy, a, lda);
}

cublasStatus_t gerc(const Call& call, cublasHandle_t handle, int m, int n, const Number* alpha,
                    const Number* x, int incx, const Number* y, int incy, Number* a, int lda) {
  return ger({sger_, dger_, cgerc_, zgerc_}, call, handle, m, n, alpha, x, incx, y, incy, a, lda);
}

cublasStatus_t hemv(const Call& call, cublasHandle_t handle, cublasFillMode_t fill, int n,
                    const Number* alpha, const Number* a, int lda, const Number* x, int incx,
                    const Number* beta, Number* y, int incy) {
  return with_job(call, handle, [&](const Job& job) {
    const char half = letter_of(fill);
    const Operand matrix = job.matrix("A", a, n, n, lda);
    const Operand from = moving_vector(job, "x", x, n, incx);
    const Operand to = moving_vector(job, "y", y, n, incy);
    if (n == 0) return;
    job.submit({ssymv_, dsymv_, chemv_, zhemv_}, {half, n, job.scalar("alpha", alpha), matrix, from,
                                                  job.scalar("beta", beta), to.as_output()});
  });
}

cublasStatus_t her(const Call& call, cublasHandle_t handle, cublasFillMode_t fill, int n,
                   const Real* alpha, const Number* x, int incx, Number* a, int lda) {
  return with_job(call, handle, [&](const Job& job) {
    const char half = letter_of(fill);
    const Operand matrix = job.matrix("A", a, n, n, lda);
    const Operand vector = moving_vector(job, "x", x, n, incx);
    if (n == 0) return;
    job.submit(
        {ssyr_, dsyr_, cher_, zher_},
        {half, n, job.scalar("alpha", alpha, real_type_of(call.type)), vector, matrix.as_output()});
  });
}

cublasStatus_t her2(const Call& call, cublasHandle_t handle, cublasFillMode_t fill, int n,
                    const Number* alpha, const Number* x, int incx, const Number* y, int incy,
                    Number* a, int lda) {
  return with_job(call, handle, [&](const Job& job) {
    const char half = letter_of(fill);
    const Operand matrix = job.matrix("A", a, n, n, lda);
    const Operand left = moving_vector(job, "x", x, n, incx);
    const Operand right = moving_vector(job, "y", y, n, incy);
    if (n == 0) return;
    job.submit({ssyr2_, dsyr2_, cher2_, zher2_},
               {half, n, job.scalar("alpha", alpha), left, right, matrix.as_output()});
  });
}

cublasStatus_t trmv(const Call& call, cublasHandle_t handle, cublasFillMode_t fill,
                    cublasOperation_t op, cublasDiagType_t diagonal, int n, const Number* a,
                    int lda, Number* x, int incx) {
  return apply_triangle(WARPSIM_ROUTINE(trmv), call, handle, fill, op, diagonal, n, a, lda, x,
                        incx);
}

cublasStatus_t trsv(const Call& call, cublasHandle_t handle, cublasFillMode_t fill,
                    cublasOperation_t op, cublasDiagType_t diagonal, int n, const Number* a,
                    int lda, Number* x, int incx) {
  return apply_triangle(WARPSIM_ROUTINE(trsv), call, handle, fill, op, diagonal, n, a, lda, x,
                        incx);
}

}  // namespace warpsim::blas
