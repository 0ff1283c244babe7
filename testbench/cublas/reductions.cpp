// Level 1: one number from one or two vectors.
#include <bit>

#include "cublas/job.h"

namespace warpsim::blas {
namespace {

/// A routine's result, which is of this type.
Value result_of(const Routine& routine, cudaDataType type, cudaDataType result_type,
                const Routine::Pointers& arguments) {
  switch (result_type) {
    case CUDA_R_32I:
      return routine.call<int>(type, arguments);
    case CUDA_R_32F:
      return routine.call<float>(type, arguments);
    case CUDA_R_64F:
      return routine.call<double>(type, arguments);
    case CUDA_C_32F:
      return std::bit_cast<std::complex<float>>(
          routine.call<openblas_complex_float>(type, arguments));
    default:
      return std::bit_cast<Value>(routine.call<openblas_complex_double>(type, arguments));
  }
}

void submit_result_of(const Job& job, const Routine& routine, cudaDataType type,
                      const std::vector<Operand>& operands, void* result,
                      cudaDataType result_type) {
  job.submit_reduction(result, result_type, [=](const Locate& locate) {
    return result_of(routine, type, result_type, PackedArguments(operands, locate).pointers());
  });
}

cublasStatus_t reduce_vector(const Routine& routine, const Call& call, cublasHandle_t handle, int n,
                             const Number* x, int incx, void* result, cudaDataType result_type) {
  return with_job(call, handle, [&](const Job& job) {
    // Such a vector counts as empty, and gives 0.
    const int length = incx > 0 ? n : 0;
    submit_result_of(job, routine, call.type, {length, job.vector("x", x, length, incx)}, result,
                     result_type);
  });
}

cublasStatus_t dot(const Routine& routine, const Call& call, cublasHandle_t handle, int n,
                   const Number* x, int incx, const Number* y, int incy, Number* result) {
  return with_job(call, handle, [&](const Job& job) {
    submit_result_of(job, routine, call.type,
                     {n, job.vector("x", x, n, incx), job.vector("y", y, n, incy)}, result,
                     call.type);
  });
}

}  // namespace

cublasStatus_t amax(const Call& call, cublasHandle_t handle, int n, const Number* x, int incx,
                    int* result) {
  return reduce_vector({isamax_, idamax_, icamax_, izamax_}, call, handle, n, x, incx, result,
                       CUDA_R_32I);
}

cublasStatus_t amin(const Call& call, cublasHandle_t handle, int n, const Number* x, int incx,
                    int* result) {
  return reduce_vector({isamin_, idamin_, icamin_, izamin_}, call, handle, n, x, incx, result,
                       CUDA_R_32I);
}

cublasStatus_t asum(const Call& call, cublasHandle_t handle, int n, const Number* x, int incx,
                    Real* result) {
  return reduce_vector({sasum_, dasum_, scasum_, dzasum_}, call, handle, n, x, incx, result,
                       real_type_of(call.type));
}

cublasStatus_t nrm2(const Call& call, cublasHandle_t handle, int n, const Number* x, int incx,
                    Real* result) {
  return reduce_vector({snrm2_, dnrm2_, scnrm2_, dznrm2_}, call, handle, n, x, incx, result,
                       real_type_of(call.type));
}

cublasStatus_t dotu(const Call& call, cublasHandle_t handle, int n, const Number* x, int incx,
                    const Number* y, int incy, Number* result) {
  return dot({sdot_, ddot_, cdotu_, zdotu_}, call, handle, n, x, incx, y, incy, result);
}

cublasStatus_t dotc(const Call& call, cublasHandle_t handle, int n, const Number* x, int incx,
                    const Number* y, int incy, Number* result) {
  return dot({sdot_, ddot_, cdotc_, zdotc_}, call, handle, n, x, incx, y, incy, result);
}

}  // namespace warpsim::blas
