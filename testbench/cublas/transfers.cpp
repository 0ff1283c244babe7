// Vectors and matrices between the host and the device. These are the runtime's copies, and are
// timed as such.
#include <optional>

#include "cublas/checks.h"
#include "cublas/runtime_calls.h"

namespace warpsim::blas {
namespace {

struct Transfer {
  cudaMemcpyKind kind;
  /// Without one, the call waits.
  std::optional<cudaStream_t> stream{};

  void columns(int rows, int count, int element_bytes, const void* from, int from_step, void* to,
               int to_step) const {
    require_at_least("the element's size", element_bytes, 1);
    const auto bytes = [element_bytes](int elements) {
      return static_cast<size_t>(elements) * static_cast<size_t>(element_bytes);
    };
    const auto height = static_cast<size_t>(count);
    begin_runtime_call();
    const cudaError_t error =
        stream ? warpsim_cudaMemcpy2DAsync(to, bytes(to_step), from, bytes(from_step), bytes(rows),
                                           height, kind, *stream)
               : warpsim_cudaMemcpy2D(to, bytes(to_step), from, bytes(from_step), bytes(rows),
                                      height, kind);
    require(error != cudaErrorInvalidValue,
            "a pointer is null, or the device's side does not lie within one allocation",
            CUBLAS_STATUS_MAPPING_ERROR);
    require(error == cudaSuccess, "", CUBLAS_STATUS_MAPPING_ERROR);
  }

  cublasStatus_t vector(const Call& call, int n, int element_bytes, const void* x, int incx,
                        void* y, int incy) const {
    return checked(call, [&] {
      require_at_least("incx", incx, 1);
      require_at_least("incy", incy, 1);
      require_at_least("n", n, 0, CUBLAS_STATUS_MAPPING_ERROR);
      if (incx == 1 && incy == 1) return columns(n, 1, element_bytes, x, n, y, n);
      columns(1, n, element_bytes, x, incx, y, incy);
    });
  }

  cublasStatus_t matrix(const Call& call, int rows, int count, int element_bytes, const void* a,
                        int lda, void* b, int ldb) const {
    return checked(call, [&] {
      require_at_least("rows", rows, 0);
      require_at_least("cols", count, 0);
      for (const auto& [name, step] : {std::pair("lda", lda), std::pair("ldb", ldb)}) {
        require_at_least(name, step, 1);
        require_at_least(name, step, rows, CUBLAS_STATUS_MAPPING_ERROR);
      }
      columns(rows, count, element_bytes, a, lda, b, ldb);
    });
  }
};

}  // namespace

cublasStatus_t set_vector(const Call& call, int n, int element_bytes, const void* x, int incx,
                          void* y, int incy) {
  return Transfer{cudaMemcpyHostToDevice}.vector(call, n, element_bytes, x, incx, y, incy);
}

cublasStatus_t get_vector(const Call& call, int n, int element_bytes, const void* x, int incx,
                          void* y, int incy) {
  return Transfer{cudaMemcpyDeviceToHost}.vector(call, n, element_bytes, x, incx, y, incy);
}

cublasStatus_t set_matrix(const Call& call, int rows, int columns, int element_bytes, const void* a,
                          int lda, void* b, int ldb) {
  return Transfer{cudaMemcpyHostToDevice}.matrix(call, rows, columns, element_bytes, a, lda, b,
                                                 ldb);
}

cublasStatus_t get_matrix(const Call& call, int rows, int columns, int element_bytes, const void* a,
                          int lda, void* b, int ldb) {
  return Transfer{cudaMemcpyDeviceToHost}.matrix(call, rows, columns, element_bytes, a, lda, b,
                                                 ldb);
}

cublasStatus_t set_vector_async(const Call& call, int n, int element_bytes, const void* x, int incx,
                                void* y, int incy, cudaStream_t stream) {
  return Transfer{cudaMemcpyHostToDevice, stream}.vector(call, n, element_bytes, x, incx, y, incy);
}

cublasStatus_t get_vector_async(const Call& call, int n, int element_bytes, const void* x, int incx,
                                void* y, int incy, cudaStream_t stream) {
  return Transfer{cudaMemcpyDeviceToHost, stream}.vector(call, n, element_bytes, x, incx, y, incy);
}

cublasStatus_t set_matrix_async(const Call& call, int rows, int columns, int element_bytes,
                                const void* a, int lda, void* b, int ldb, cudaStream_t stream) {
  return Transfer{cudaMemcpyHostToDevice, stream}.matrix(call, rows, columns, element_bytes, a, lda,
                                                         b, ldb);
}

cublasStatus_t get_matrix_async(const Call& call, int rows, int columns, int element_bytes,
                                const void* a, int lda, void* b, int ldb, cudaStream_t stream) {
  return Transfer{cudaMemcpyDeviceToHost, stream}.matrix(call, rows, columns, element_bytes, a, lda,
                                                         b, ldb);
}

}  // namespace warpsim::blas
