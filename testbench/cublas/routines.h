// The functions behind cuBLAS's names, each for all of its types. After `call`, their parameters
// are cuBLAS's own, and shims.cmake makes the shims and the public declarations of them.
#pragma once

#include <warpsim/cublas_types.h>

#pragma GCC visibility push(default)
namespace warpsim::blas {

/// What the name by which a program made a call says about it.
struct Call {
  const char* name;
  cudaDataType type;
  int major_version;
};

/// These stand for the call's type, and for that of its real part.
using Number = void;
using Real = void;

// descriptions.cpp
size_t version(const Call& call);
size_t runtime_version(const Call& call);
cublasStatus_t get_property(const Call& call, libraryPropertyType property, int* value);
const char* status_name(const Call& call, cublasStatus_t status);
const char* status_text(const Call& call, cublasStatus_t status);

// handles.cpp
cublasStatus_t create(const Call& call, cublasHandle_t* handle);
cublasStatus_t destroy(const Call& call, cublasHandle_t handle);
cublasStatus_t set_stream(const Call& call, cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t get_stream(const Call& call, cublasHandle_t handle, cudaStream_t* stream);
cublasStatus_t set_pointer_mode(const Call& call, cublasHandle_t handle, cublasPointerMode_t mode);
cublasStatus_t get_pointer_mode(const Call& call, cublasHandle_t handle, cublasPointerMode_t* mode);
cublasStatus_t set_math_mode(const Call& call, cublasHandle_t handle, cublasMath_t mode);
cublasStatus_t get_math_mode(const Call& call, cublasHandle_t handle, cublasMath_t* mode);
cublasStatus_t set_atomics_mode(const Call& call, cublasHandle_t handle, cublasAtomicsMode_t mode);
cublasStatus_t get_atomics_mode(const Call& call, cublasHandle_t handle, cublasAtomicsMode_t* mode);
cublasStatus_t set_workspace(const Call& call, cublasHandle_t handle, void* workspace,
                             size_t bytes);
cublasStatus_t get_version(const Call& call, cublasHandle_t handle, int* result);
cublasStatus_t create_lt(const Call& call, cublasLtHandle_t* handle);
cublasStatus_t destroy_lt(const Call& call, cublasLtHandle_t handle);

// transfers.cpp
cublasStatus_t set_vector(const Call& call, int n, int element_bytes, const void* x, int incx,
                          void* y, int incy);
cublasStatus_t get_vector(const Call& call, int n, int element_bytes, const void* x, int incx,
                          void* y, int incy);
cublasStatus_t set_matrix(const Call& call, int rows, int columns, int element_bytes, const void* a,
                          int lda, void* b, int ldb);
cublasStatus_t get_matrix(const Call& call, int rows, int columns, int element_bytes, const void* a,
                          int lda, void* b, int ldb);
cublasStatus_t set_vector_async(const Call& call, int n, int element_bytes, const void* x, int incx,
                                void* y, int incy, cudaStream_t stream);
cublasStatus_t get_vector_async(const Call& call, int n, int element_bytes, const void* x, int incx,
                                void* y, int incy, cudaStream_t stream);
cublasStatus_t set_matrix_async(const Call& call, int rows, int columns, int element_bytes,
                                const void* a, int lda, void* b, int ldb, cudaStream_t stream);
cublasStatus_t get_matrix_async(const Call& call, int rows, int columns, int element_bytes,
                                const void* a, int lda, void* b, int ldb, cudaStream_t stream);

// reductions.cpp
cublasStatus_t amax(const Call& call, cublasHandle_t handle, int n, const Number* x, int incx,
                    int* result);
cublasStatus_t amin(const Call& call, cublasHandle_t handle, int n, const Number* x, int incx,
                    int* result);
cublasStatus_t asum(const Call& call, cublasHandle_t handle, int n, const Number* x, int incx,
                    Real* result);
cublasStatus_t nrm2(const Call& call, cublasHandle_t handle, int n, const Number* x, int incx,
                    Real* result);
cublasStatus_t dotu(const Call& call, cublasHandle_t handle, int n, const Number* x, int incx,
                    const Number* y, int incy, Number* result);
cublasStatus_t dotc(const Call& call, cublasHandle_t handle, int n, const Number* x, int incx,
                    const Number* y, int incy, Number* result);

// vectors.cpp
cublasStatus_t axpy(const Call& call, cublasHandle_t handle, int n, const Number* alpha,
                    const Number* x, int incx, Number* y, int incy);
cublasStatus_t copy(const Call& call, cublasHandle_t handle, int n, const Number* x, int incx,
                    Number* y, int incy);
cublasStatus_t swap(const Call& call, cublasHandle_t handle, int n, Number* x, int incx, Number* y,
                    int incy);
cublasStatus_t scal(const Call& call, cublasHandle_t handle, int n, const Number* alpha, Number* x,
                    int incx);
cublasStatus_t scal_by_real(const Call& call, cublasHandle_t handle, int n, const Real* alpha,
                            Number* x, int incx);
cublasStatus_t rot(const Call& call, cublasHandle_t handle, int n, Number* x, int incx, Number* y,
                   int incy, const Real* cosine, const Real* sine);

// matrix_vector.cpp
cublasStatus_t gemv(const Call& call, cublasHandle_t handle, cublasOperation_t op, int m, int n,
                    const Number* alpha, const Number* a, int lda, const Number* x, int incx,
                    const Number* beta, Number* y, int incy);
cublasStatus_t geru(const Call& call, cublasHandle_t handle, int m, int n, const Number* alpha,
                    const Number* x, int incx, const Number* y, int incy, Number* a, int lda);
cublasStatus_t gerc(const Call& call, cublasHandle_t handle, int m, int n, const Number* alpha,
                    const Number* x, int incx, const Number* y, int incy, Number* a, int lda);
cublasStatus_t hemv(const Call& call, cublasHandle_t handle, cublasFillMode_t fill, int n,
                    const Number* alpha, const Number* a, int lda, const Number* x, int incx,
                    const Number* beta, Number* y, int incy);
cublasStatus_t her(const Call& call, cublasHandle_t handle, cublasFillMode_t fill, int n,
                   const Real* alpha, const Number* x, int incx, Number* a, int lda);
cublasStatus_t her2(const Call& call, cublasHandle_t handle, cublasFillMode_t fill, int n,
                    const Number* alpha, const Number* x, int incx, const Number* y, int incy,
                    Number* a, int lda);
cublasStatus_t trmv(const Call& call, cublasHandle_t handle, cublasFillMode_t fill,
                    cublasOperation_t op, cublasDiagType_t diagonal, int n, const Number* a,
                    int lda, Number* x, int incx);
cublasStatus_t trsv(const Call& call, cublasHandle_t handle, cublasFillMode_t fill,
                    cublasOperation_t op, cublasDiagType_t diagonal, int n, const Number* a,
                    int lda, Number* x, int incx);

// matrices.cpp
cublasStatus_t symm(const Call& call, cublasHandle_t handle, cublasSideMode_t side,
                    cublasFillMode_t fill, int m, int n, const Number* alpha, const Number* a,
                    int lda, const Number* b, int ldb, const Number* beta, Number* c, int ldc);
cublasStatus_t hemm(const Call& call, cublasHandle_t handle, cublasSideMode_t side,
                    cublasFillMode_t fill, int m, int n, const Number* alpha, const Number* a,
                    int lda, const Number* b, int ldb, const Number* beta, Number* c, int ldc);
cublasStatus_t syrk(const Call& call, cublasHandle_t handle, cublasFillMode_t fill,
                    cublasOperation_t op, int n, int k, const Number* alpha, const Number* a,
                    int lda, const Number* beta, Number* c, int ldc);
cublasStatus_t herk(const Call& call, cublasHandle_t handle, cublasFillMode_t fill,
                    cublasOperation_t op, int n, int k, const Real* alpha, const Number* a, int lda,
                    const Real* beta, Number* c, int ldc);
cublasStatus_t syr2k(const Call& call, cublasHandle_t handle, cublasFillMode_t fill,
                     cublasOperation_t op, int n, int k, const Number* alpha, const Number* a,
                     int lda, const Number* b, int ldb, const Number* beta, Number* c, int ldc);
cublasStatus_t her2k(const Call& call, cublasHandle_t handle, cublasFillMode_t fill,
                     cublasOperation_t op, int n, int k, const Number* alpha, const Number* a,
                     int lda, const Number* b, int ldb, const Real* beta, Number* c, int ldc);
cublasStatus_t trmm(const Call& call, cublasHandle_t handle, cublasSideMode_t side,
                    cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal, int m,
                    int n, const Number* alpha, const Number* a, int lda, const Number* b, int ldb,
                    Number* c, int ldc);
cublasStatus_t trsm(const Call& call, cublasHandle_t handle, cublasSideMode_t side,
                    cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal, int m,
                    int n, const Number* alpha, const Number* a, int lda, Number* b, int ldb);

// elementwise.cpp
cublasStatus_t geam(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                    cublasOperation_t op_b, int m, int n, const Number* alpha, const Number* a,
                    int lda, const Number* beta, const Number* b, int ldb, Number* c, int ldc);
cublasStatus_t dgmm(const Call& call, cublasHandle_t handle, cublasSideMode_t side, int m, int n,
                    const Number* a, int lda, const Number* x, int incx, Number* c, int ldc);

// gemm.cpp
cublasStatus_t gemm(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                    cublasOperation_t op_b, int m, int n, int k, const Number* alpha,
                    const Number* a, int lda, const Number* b, int ldb, const Number* beta,
                    Number* c, int ldc);
cublasStatus_t gemm_batched(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                            cublasOperation_t op_b, int m, int n, int k, const Number* alpha,
                            const Number* const* a, int lda, const Number* const* b, int ldb,
                            const Number* beta, Number* const* c, int ldc, int count);
cublasStatus_t gemm_strided(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                            cublasOperation_t op_b, int m, int n, int k, const Number* alpha,
                            const Number* a, int lda, long long stride_a, const Number* b, int ldb,
                            long long stride_b, const Number* beta, Number* c, int ldc,
                            long long stride_c, int count);
cublasStatus_t gemm_of_narrow(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                              cublasOperation_t op_b, int m, int n, int k, const Number* alpha,
                              const void* a, cudaDataType a_type, int lda, const void* b,
                              cudaDataType b_type, int ldb, const Number* beta, void* c,
                              cudaDataType c_type, int ldc);
cublasStatus_t gemm_ex(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                       cublasOperation_t op_b, int m, int n, int k, const void* alpha,
                       const void* a, cudaDataType a_type, int lda, const void* b,
                       cudaDataType b_type, int ldb, const void* beta, void* c, cudaDataType c_type,
                       int ldc, cublasEitherComputeType compute_type, cublasGemmAlgo_t algorithm);
cublasStatus_t gemm_batched_ex(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                               cublasOperation_t op_b, int m, int n, int k, const void* alpha,
                               const void* const* a, cudaDataType a_type, int lda,
                               const void* const* b, cudaDataType b_type, int ldb, const void* beta,
                               void* const* c, cudaDataType c_type, int ldc, int count,
                               cublasEitherComputeType compute_type, cublasGemmAlgo_t algorithm);
cublasStatus_t gemm_strided_ex(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                               cublasOperation_t op_b, int m, int n, int k, const void* alpha,
                               const void* a, cudaDataType a_type, int lda, long long stride_a,
                               const void* b, cudaDataType b_type, int ldb, long long stride_b,
                               const void* beta, void* c, cudaDataType c_type, int ldc,
                               long long stride_c, int count, cublasEitherComputeType compute_type,
                               cublasGemmAlgo_t algorithm);

}  // namespace warpsim::blas
#pragma GCC visibility pop
