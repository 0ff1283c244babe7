// The forms of GEMM.
#include "cublas/product.h"

namespace warpsim::blas {
namespace {

cudaDataType scalar_type_of(cublasEitherComputeType compute_type, cudaDataType result_type) {
  switch (compute_type.value) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
    case CUDA_R_16F:
      return CUDA_R_16F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
    case CUDA_R_32I:
      return CUDA_R_32I;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9:
    case CUDA_R_32F:
    case CUDA_C_32F:
      return is_complex(result_type) ? CUDA_C_32F : CUDA_R_32F;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
    case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT:
    case CUDA_R_64F:
    case CUDA_C_64F:
      return is_complex(result_type) ? CUDA_C_64F : CUDA_R_64F;
    default:
      throw Failure{CUBLAS_STATUS_NOT_SUPPORTED, "the compute type is unknown"};
  }
}

cublasStatus_t multiply(const Call& call, cublasHandle_t handle, const Product& product) {
  return with_job(call, handle, [&](const Job& job) { submit_product(job, product, call.type); });
}

cublasStatus_t multiply(const Call& call, cublasHandle_t handle, const Product& product,
                        cublasEitherComputeType compute_type, cublasGemmAlgo_t algorithm) {
  return with_job(call, handle, [&](const Job& job) {
    require((algorithm >= CUBLAS_GEMM_DEFAULT && algorithm <= CUBLAS_GEMM_ALGO23) ||
                (algorithm >= CUBLAS_GEMM_DEFAULT_TENSOR_OP &&
                 algorithm <= CUBLAS_GEMM_ALGO15_TENSOR_OP) ||
                algorithm == CUBLAS_GEMM_AUTOTUNE,
            "the algorithm is unknown");
    submit_product(job, product, scalar_type_of(compute_type, product.c.type));
  });
}

}  // namespace

cublasStatus_t gemm(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                    cublasOperation_t op_b, int m, int n, int k, const Number* alpha,
                    const Number* a, int lda, const Number* b, int ldb, const Number* beta,
                    Number* c, int ldc) {
  return gemm_strided(call, handle, op_a, op_b, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc,
                      0, 1);
}

cublasStatus_t gemm_batched(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                            cublasOperation_t op_b, int m, int n, int k, const Number* alpha,
                            const Number* const* a, int lda, const Number* const* b, int ldb,
                            const Number* beta, Number* const* c, int ldc, int count) {
  const cudaDataType type = call.type;
  return multiply(call, handle,
                  {m,
                   n,
                   k,
                   alpha,
                   {a, type, lda, op_a},
                   {b, type, ldb, op_b},
                   beta,
                   {c, type, ldc},
                   count,
                   true});
}

cublasStatus_t gemm_strided(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                            cublasOperation_t op_b, int m, int n, int k, const Number* alpha,
                            const Number* a, int lda, long long stride_a, const Number* b, int ldb,
                            long long stride_b, const Number* beta, Number* c, int ldc,
                            long long stride_c, int count) {
  const Factor left{a, call.type, lda, op_a, stride_a};
  const Factor right{b, call.type, ldb, op_b, stride_b};
  const Factor result{c, call.type, ldc, CUBLAS_OP_N, stride_c};
  return multiply(call, handle, {m, n, k, alpha, left, right, beta, result, count});
}

cublasStatus_t gemm_of_narrow(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                              cublasOperation_t op_b, int m, int n, int k, const Number* alpha,
                              const void* a, cudaDataType a_type, int lda, const void* b,
                              cudaDataType b_type, int ldb, const Number* beta, void* c,
                              cudaDataType c_type, int ldc) {
  return multiply(
      call, handle,
      {m, n, k, alpha, {a, a_type, lda, op_a}, {b, b_type, ldb, op_b}, beta, {c, c_type, ldc}});
}

cublasStatus_t gemm_ex(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                       cublasOperation_t op_b, int m, int n, int k, const void* alpha,
                       const void* a, cudaDataType a_type, int lda, const void* b,
                       cudaDataType b_type, int ldb, const void* beta, void* c, cudaDataType c_type,
                       int ldc, cublasEitherComputeType compute_type, cublasGemmAlgo_t algorithm) {
  return gemm_strided_ex(call, handle, op_a, op_b, m, n, k, alpha, a, a_type, lda, 0, b, b_type,
                         ldb, 0, beta, c, c_type, ldc, 0, 1, compute_type, algorithm);
}

cublasStatus_t gemm_batched_ex(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                               cublasOperation_t op_b, int m, int n, int k, const void* alpha,
                               const void* const* a, cudaDataType a_type, int lda,
                               const void* const* b, cudaDataType b_type, int ldb, const void* beta,
                               void* const* c, cudaDataType c_type, int ldc, int count,
                               cublasEitherComputeType compute_type, cublasGemmAlgo_t algorithm) {
  const Factor left{a, a_type, lda, op_a};
  const Factor right{b, b_type, ldb, op_b};
  return multiply(call, handle, {m, n, k, alpha, left, right, beta, {c, c_type, ldc}, count, true},
                  compute_type, algorithm);
}

cublasStatus_t gemm_strided_ex(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                               cublasOperation_t op_b, int m, int n, int k, const void* alpha,
                               const void* a, cudaDataType a_type, int lda, long long stride_a,
                               const void* b, cudaDataType b_type, int ldb, long long stride_b,
                               const void* beta, void* c, cudaDataType c_type, int ldc,
                               long long stride_c, int count, cublasEitherComputeType compute_type,
                               cublasGemmAlgo_t algorithm) {
  const Factor left{a, a_type, lda, op_a, stride_a};
  const Factor right{b, b_type, ldb, op_b, stride_b};
  const Factor result{c, c_type, ldc, CUBLAS_OP_N, stride_c};
  return multiply(call, handle, {m, n, k, alpha, left, right, beta, result, count}, compute_type,
                  algorithm);
}

}  // namespace warpsim::blas
