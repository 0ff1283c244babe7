#pragma once

#include "cublas/job.h"

namespace warpsim::blas {

/// One matrix of each product in a batch.
struct Factor {
  const void* pointer;
  cudaDataType type;
  int leading;
  cublasOperation_t op = CUBLAS_OP_N;
  /// In elements, from one product's to the next.
  long long stride = 0;
};

/// C = alpha op(A) op(B) + beta C, as all the forms of GEMM describe it.
struct Product {
  int m;
  int n;
  int k;
  const void* alpha;
  Factor a;
  Factor b;
  const void* beta;
  Factor c;
  int count = 1;
  /// Each factor's pointer is to an array of pointers, on the device.
  bool indirect = false;
};

/// The scalars are of `scalar_type`, which also decides the precision. Throws Failure.
void submit_product(const Job& job, const Product& product, cudaDataType scalar_type);

}  // namespace warpsim::blas
