// The sums and scalings of matrices that cuBLAS adds to BLAS.
#include "cublas/job.h"

namespace warpsim::blas {
namespace {

/// A scalar times a matrix, which need not exist if the scalar is 0.
class ScaledMatrix {
 public:
  ScaledMatrix(const Locate& locate, cudaDataType type, const Operand& scalar,
               const Operand& matrix, cublasOperation_t op)
      : type_(type),
        op_(op),
        shape_(matrix.shape),
        factor_(load(type, scalar.in(locate))),
        elements_(factor_ != 0.0 ? matrix.in(locate) : nullptr) {}

  /// Without a matrix it is -0, which changes nothing that it is added to.
  [[nodiscard]] Value at(int64_t row, int64_t column) const {
    if (is_absent()) return {-0.0, -0.0};
    if (op_ != CUBLAS_OP_N) std::swap(row, column);
    const Value element = load(type_, elements_, shape_.index(row, column));
    return factor_ * (op_ == CUBLAS_OP_C ? std::conj(element) : element);
  }
  [[nodiscard]] bool is_absent() const { return elements_ == nullptr; }

 private:
  cudaDataType type_;
  cublasOperation_t op_;
  Shape shape_;
  Value factor_;
  const void* elements_;
};

}  // namespace

cublasStatus_t geam(const Call& call, cublasHandle_t handle, cublasOperation_t op_a,
                    cublasOperation_t op_b, int m, int n, const Number* alpha, const Number* a,
                    int lda, const Number* beta, const Number* b, int ldb, Number* c, int ldc) {
  return with_job(call, handle, [&](const Job& job) {
    const Operand first = job.matrix("A", a, m, n, lda, op_a);
    const Operand second = job.matrix("B", b, m, n, ldb, op_b);
    const Operand sum = job.matrix("C", c, m, n, ldc);
    if (m == 0 || n == 0) return;
    require((c != a || (op_a == CUBLAS_OP_N && lda == ldc)) &&
                (c != b || (op_b == CUBLAS_OP_N && ldb == ldc)),
            "an operand that is C too must have its leading dimension, and not be transposed");
    job.submit([=, type = call.type, alpha = job.scalar("alpha", alpha),
                beta = job.scalar("beta", beta)](const Locate& locate) {
      const ScaledMatrix left(locate, type, alpha, first, op_a);
      const ScaledMatrix right(locate, type, beta, second, op_b);
      const bool is_zero = left.is_absent() && right.is_absent();
      void* elements = sum.in(locate);
      for (int64_t column = 0; column < n; ++column) {
        for (int64_t row = 0; row < m; ++row) {
          store(type, elements, row + column * ldc,
                is_zero ? Value() : left.at(row, column) + right.at(row, column));
        }
      }
    });
  });
}

cublasStatus_t dgmm(const Call& call, cublasHandle_t handle, cublasSideMode_t side, int m, int n,
                    const Number* a, int lda, const Number* x, int incx, Number* c, int ldc) {
  return with_job(call, handle, [&](const Job& job) {
    const bool scales_rows = letter_of(side) == 'L';
    const int length = scales_rows ? m : n;
    const Operand matrix = job.matrix("A", a, m, n, lda);
    const Operand product = job.matrix("C", c, m, n, ldc);
    const Operand diagonal = job.vector("x", x, length, incx);
    if (m == 0 || n == 0) return;
    job.submit([=, type = call.type](const Locate& locate) {
      const void* from = matrix.in(locate);
      const void* factors = diagonal.in(locate);
      void* to = product.in(locate);
      for (int64_t column = 0; column < n; ++column) {
        for (int64_t row = 0; row < m; ++row) {
          const Value factor =
              load(type, factors, diagonal.shape.index(scales_rows ? row : column, 0));
          store(type, to, row + column * ldc, factor * load(type, from, row + column * lda));
        }
      }
    });
  });
}

}  // namespace warpsim::blas
