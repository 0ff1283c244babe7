// The reference: dense matrices of complex doubles, and arithmetic as it is defined.
#pragma once

#include <cublas_v2.h>

#include <complex>
#include <vector>

using Value = std::complex<double>;

struct Matrix {
  int rows;
  int columns;
  std::vector<Value> values;

  Matrix(int rows, int columns) : rows(rows), columns(columns), values(size_t(rows) * columns) {}
  Value& operator()(int i, int j) { return values[i + j * rows]; }
  Value operator()(int i, int j) const { return values[i + j * rows]; }
};

#define FOR_EACH_ELEMENT(matrix)             \
  for (int j = 0; j < (matrix).columns; ++j) \
    for (int i = 0; i < (matrix).rows; ++i)

inline Matrix operator*(const Matrix& a, const Matrix& b) {
  Matrix c(a.rows, b.columns);
  FOR_EACH_ELEMENT(c) {
    for (int k = 0; k < a.columns; ++k) c(i, j) += a(i, k) * b(k, j);
  }
  return c;
}

inline Matrix operator*(Value factor, Matrix a) {
  FOR_EACH_ELEMENT(a) a(i, j) *= factor;
  return a;
}

inline Matrix operator+(Matrix a, const Matrix& b) {
  FOR_EACH_ELEMENT(a) a(i, j) += b(i, j);
  return a;
}

inline Matrix after(cublasOperation_t op, const Matrix& a) {
  if (op == CUBLAS_OP_N) return a;
  Matrix b(a.columns, a.rows);
  FOR_EACH_ELEMENT(b) b(i, j) = op == CUBLAS_OP_C ? std::conj(a(j, i)) : a(j, i);
  return b;
}

inline bool is_in(cublasFillMode_t fill, int i, int j) {
  return fill == CUBLAS_FILL_MODE_LOWER ? i >= j : i <= j;
}

/// That half of `half`, and the rest of `rest`.
inline Matrix joined(cublasFillMode_t fill, const Matrix& half, Matrix rest) {
  FOR_EACH_ELEMENT(rest) {
    if (is_in(fill, i, j)) rest(i, j) = half(i, j);
  }
  return rest;
}

/// A Hermitian matrix's diagonal is taken as real.
inline Matrix with_diagonal_for(cublasOperation_t mirror, Matrix a) {
  for (int i = 0; i < a.rows && mirror == CUBLAS_OP_C; ++i) a(i, i) = a(i, i).real();
  return a;
}

/// The symmetric or Hermitian matrix that one half stands for.
inline Matrix mirrored(cublasFillMode_t fill, cublasOperation_t mirror, const Matrix& a) {
  return with_diagonal_for(mirror, joined(fill, a, after(mirror, a)));
}

inline Matrix triangle(cublasFillMode_t fill, cublasDiagType_t diagonal, const Matrix& a) {
  Matrix b = joined(fill, a, Matrix(a.rows, a.rows));
  for (int i = 0; i < a.rows && diagonal == CUBLAS_DIAG_UNIT; ++i) b(i, i) = 1;
  return b;
}

inline Matrix diagonal_of(const Matrix& vector) {
  Matrix a(vector.rows, vector.rows);
  for (int i = 0; i < a.rows; ++i) a(i, i) = vector(i, 0);
  return a;
}

inline Matrix from_side(cublasSideMode_t side, const Matrix& square, const Matrix& other) {
  return side == CUBLAS_SIDE_LEFT ? square * other : other * square;
}
