#include "cublas/product.h"

#include <algorithm>
#include <cstring>

namespace warpsim::blas {
namespace {

struct ProductTypes {
  cudaDataType scalars;
  cudaDataType factors;
  cudaDataType result;

  bool operator==(const ProductTypes&) const = default;
};

constexpr auto kProductTypes = std::to_array<ProductTypes>({{CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},
                                                            {CUDA_R_32I, CUDA_R_8I, CUDA_R_32I},
                                                            {CUDA_R_32F, CUDA_R_16F, CUDA_R_16F},
                                                            {CUDA_R_32F, CUDA_R_16F, CUDA_R_32F},
                                                            {CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF},
                                                            {CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F},
                                                            {CUDA_R_32F, CUDA_R_8I, CUDA_R_32F},
                                                            {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F},
                                                            {CUDA_C_32F, CUDA_C_8I, CUDA_C_32F},
                                                            {CUDA_C_32F, CUDA_C_32F, CUDA_C_32F},
                                                            {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
                                                            {CUDA_C_64F, CUDA_C_64F, CUDA_C_64F}});

void check_types(const Product& product, cudaDataType scalar_type) {
  const Factor& a = product.a;
  const Factor& b = product.b;
  for (const Factor& factor : {a, b, product.c})
    require_up_to("data type", factor.type, CUDA_R_4F_E2M1);
  require(a.type == b.type && std::ranges::count(kProductTypes, ProductTypes{scalar_type, a.type,
                                                                             product.c.type}) != 0,
          "cuBLAS has no product of these types in this compute type", CUBLAS_STATUS_NOT_SUPPORTED);
  const auto is_aligned = [&product](const Factor& factor) {
    return factor.leading % 4 == 0 &&
           (product.indirect || reinterpret_cast<uintptr_t>(factor.pointer) % 4 == 0);
  };
  require(scalar_type != CUDA_R_32I || (is_aligned(a) && is_aligned(b)),
          "in an integer product, A, B, lda and ldb must be multiples of 4",
          CUBLAS_STATUS_NOT_SUPPORTED);
}

/// A product that has been checked.
struct ProductWork {
  Product product;
  cudaDataType scalar_type;
  Operand a;
  Operand b;
  Operand c;
  Operand alpha;
  Operand beta;

  void operator()(const Locate& locate) const {
    // A double holds every sum of products of bytes exactly.
    const cudaDataType wide = scalar_type == CUDA_R_16F   ? CUDA_R_32F
                              : scalar_type == CUDA_R_32I ? CUDA_R_64F
                                                          : scalar_type;
    // A and B need not exist then.
    const int k = load(scalar_type, alpha.in(locate)) == 0.0 ? 0 : product.k;
    const auto input = [&](Operand matrix, const Factor& factor, int index) {
      if (k != 0) return member(locate, matrix, factor, index);
      matrix.shape.columns = 0;
      return matrix;
    };
    for (int i = 0; i < product.count; ++i) {
      const Operand result = member(locate, c, product.c, i);
      PackedArguments arguments(
          {letter_of(product.a.op), letter_of(product.b.op), product.m, product.n, k}, locate);
      for (const Operand& operand :
           {alpha, input(a, product.a, i), input(b, product.b, i), beta, result})
        arguments.add(operand, locate, wide);
      WARPSIM_ROUTINE(gemm).call(wide, arguments.pointers());
      arguments.last().write_to(result, locate);
    }
  }

  /// The matrix of one product in the batch.
  [[nodiscard]] Operand member(const Locate& locate, Operand matrix, const Factor& factor,
                               int index) const {
    const auto number = static_cast<uint64_t>(index);
    if (product.indirect) {
      constexpr uint32_t kBytes = sizeof matrix.address;
      const uint8_t* pointer =
          locate({"an array of pointers", matrix.address + number * kBytes, kBytes, kBytes});
      std::memcpy(&matrix.address, pointer, kBytes);
    } else {
      matrix.address += number * static_cast<uint64_t>(factor.stride) * bytes_of(factor.type);
    }
    return matrix;
  }
};

}  // namespace

void submit_product(const Job& job, const Product& product, cudaDataType scalar_type) {
  const auto describe = [&job](const char* name, const Factor& factor, int rows, int columns) {
    return job.matrix(name, factor.pointer, rows, columns, factor.leading, factor.op, factor.type);
  };
  const Operand a = describe("A", product.a, product.m, product.k);
  const Operand b = describe("B", product.b, product.k, product.n);
  const Operand c = describe("C", product.c, product.m, product.n);
  require_at_least("batchCount", product.count, 0);
  if (product.m == 0 || product.n == 0 || product.count == 0) return;
  check_types(product, scalar_type);
  job.submit(ProductWork{product, scalar_type, a, b, c,
                         job.scalar("alpha", product.alpha, scalar_type),
                         job.scalar("beta", product.beta, scalar_type)});
}

}  // namespace warpsim::blas
