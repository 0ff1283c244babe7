// Level 1: calls that change vectors. A length below 1 is no error there.
#include "cublas/job.h"

namespace warpsim::blas {
namespace {

cublasStatus_t scale(const Routine& routine, const Call& call, cublasHandle_t handle, int n,
                     const void* alpha, cudaDataType alpha_type, Number* x, int incx) {
  return with_job(call, handle, [&](const Job& job) {
    if (n <= 0 || incx <= 0) return;
    job.submit(routine, {n, job.scalar("alpha", alpha, alpha_type),
                         job.vector("x", x, n, incx).as_output()});
  });
}

}  // namespace

cublasStatus_t axpy(const Call& call, cublasHandle_t handle, int n, const Number* alpha,
                    const Number* x, int incx, Number* y, int incy) {
  return with_job(call, handle, [&](const Job& job) {
    if (n <= 0) return;
    job.submit(WARPSIM_ROUTINE(axpy), {n, job.scalar("alpha", alpha), job.vector("x", x, n, incx),
                                       job.vector("y", y, n, incy).as_output()});
  });
}

cublasStatus_t copy(const Call& call, cublasHandle_t handle, int n, const Number* x, int incx,
                    Number* y, int incy) {
  return with_job(call, handle, [&](const Job& job) {
    if (n <= 0) return;
    job.submit(WARPSIM_ROUTINE(copy),
               {n, job.vector("x", x, n, incx), job.vector("y", y, n, incy).as_output()});
  });
}

cublasStatus_t swap(const Call& call, cublasHandle_t handle, int n, Number* x, int incx, Number* y,
                    int incy) {
  return with_job(call, handle, [&](const Job& job) {
    if (n <= 0) return;
    job.submit(WARPSIM_ROUTINE(swap), {n, job.vector("x", x, n, incx).as_output(),
                                       job.vector("y", y, n, incy).as_output()});
  });
}

cublasStatus_t scal(const Call& call, cublasHandle_t handle, int n, const Number* alpha, Number* x,
                    int incx) {
  return scale(WARPSIM_ROUTINE(scal), call, handle, n, alpha, call.type, x, incx);
}

cublasStatus_t scal_by_real(const Call& call, cublasHandle_t handle, int n, const Real* alpha,
                            Number* x, int incx) {
  return scale({sscal_, dscal_, csscal_, zdscal_}, call, handle, n, alpha, real_type_of(call.type),
               x, incx);
}

cublasStatus_t rot(const Call& call, cublasHandle_t handle, int n, Number* x, int incx, Number* y,
                   int incy, const Real* cosine, const Real* sine) {
  return with_job(call, handle, [&](const Job& job) {
    if (n <= 0) return;
    const cudaDataType real = real_type_of(call.type);
    job.submit({srot_, drot_, csrot_, zdrot_},
               {n, job.vector("x", x, n, incx).as_output(), job.vector("y", y, n, incy).as_output(),
                job.scalar("c", cosine, real), job.scalar("s", sine, real)});
  });
}

}  // namespace warpsim::blas
