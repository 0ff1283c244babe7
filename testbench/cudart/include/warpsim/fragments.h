// The types of mma.h.
#pragma once
#pragma clang system_header

#include <type_traits>

#include "bfloat16_types.h"

namespace nvcuda::wmma {

struct matrix_a {};
struct matrix_b {};
struct accumulator {};

struct row_major {};
struct col_major {};
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

}  // namespace nvcuda::wmma

namespace __warpsim {

/// How a fragment holds elements of a type, and how a program names one of them in memory.
template <class T>
struct Element {
  using Value = T;
  using Stored = T;
  using InMemory = T;
  static constexpr int kBits = 8 * sizeof(T);
};
template <>
struct Element<nvcuda::wmma::precision::tf32> : Element<float> {};

template <class Word, int kWidth>
struct PackedElement {
  using Value = Word;
  using Stored = Word;
  using InMemory = void;
  static constexpr int kBits = kWidth;
};
template <>
struct Element<nvcuda::wmma::experimental::precision::u4> : PackedElement<unsigned, 4> {};
template <>
struct Element<nvcuda::wmma::experimental::precision::s4> : PackedElement<int, 4> {};
template <>
struct Element<nvcuda::wmma::experimental::precision::b1> : PackedElement<unsigned, 1> {};

/// That one lane holds.
template <class Use, int m, int n, int k, class T>
constexpr int fragment_elements() {
  if (std::is_same_v<Use, nvcuda::wmma::accumulator>) return m * n / 32;
  // PTX gives these eight registers in every shape.
  if (std::is_same_v<T, __half>) return 16;
  return (std::is_same_v<Use, nvcuda::wmma::matrix_a> ? m : n) * k / 32;
}

}  // namespace __warpsim

namespace nvcuda::wmma {

template <class Use, int m, int n, int k, class T, class Layout = void>
struct fragment {
  using element_type = std::conditional_t<(__warpsim::Element<T>::kBits < 8), T,
                                          typename __warpsim::Element<T>::Value>;
  using storage_element_type = typename __warpsim::Element<T>::Stored;
  enum {
    num_elements = __warpsim::fragment_elements<Use, m, n, k, T>(),
    num_storage_elements =
        num_elements * __warpsim::Element<T>::kBits / (8 * sizeof(storage_element_type))
  };

  __align__(4) storage_element_type x[num_storage_elements];
};

}  // namespace nvcuda::wmma
