// nvcuda::wmma: a warp multiplies tiles of matrices, of which each lane holds a fragment.
#pragma once

#include "cuda_bf16.h"

#ifdef __CUDA__
#pragma clang system_header

#include "warpsim/fragments.h"
#include "warpsim/wmma_instructions.h"

namespace nvcuda::wmma {

WARPSIM_PTX_UNARY(float, __float_to_tf32, float, "cvt.rna.tf32.f32", "r", "f")

template <class Use, int m, int n, int k, class T, class Layout>
WARPSIM_INTRINSIC void fill_fragment(fragment<Use, m, n, k, T, Layout>& tile,
                                     const typename __warpsim::Element<T>::Value& value) {
  using Element = __warpsim::Element<T>;
  typename Element::Stored stored = value;
  if constexpr (Element::kBits < 8) {
    constexpr unsigned kMask = (1u << Element::kBits) - 1;
    stored = (value & kMask) * (~0u / kMask);
  }
#pragma unroll
  for (auto& element : tile.x) element = stored;
}

template <class Use, int m, int n, int k, class T, class Layout>
WARPSIM_INTRINSIC void load_matrix_sync(fragment<Use, m, n, k, T, Layout>& tile,
                                        const typename __warpsim::Element<T>::InMemory* from,
                                        unsigned stride) {
  static_assert(!std::is_same_v<Use, accumulator>, "give the layout of an accumulator in memory");
  __warpsim::load_fragment(tile, from, stride, Layout());
}

template <int m, int n, int k, class T>
WARPSIM_INTRINSIC void load_matrix_sync(fragment<accumulator, m, n, k, T>& tile,
                                        const typename __warpsim::Element<T>::InMemory* from,
                                        unsigned stride, layout_t layout) {
  if (layout == mem_row_major) return __warpsim::load_fragment(tile, from, stride, row_major());
  __warpsim::load_fragment(tile, from, stride, col_major());
}

template <int m, int n, int k, class T>
WARPSIM_INTRINSIC void store_matrix_sync(T* to, const fragment<accumulator, m, n, k, T>& tile,
                                         unsigned stride, layout_t layout) {
  if (layout == mem_row_major) return __warpsim::store_fragment(to, tile, stride, row_major());
  __warpsim::store_fragment(to, tile, stride, col_major());
}

/// d = a b + c. Only integers saturate, as PTX 6.5 took that away from floats.
template <int m, int n, int k, class T, class LayoutA, class LayoutB, class D, class C>
WARPSIM_INTRINSIC void mma_sync(fragment<accumulator, m, n, k, D>& d,
                                const fragment<matrix_a, m, n, k, T, LayoutA>& a,
                                const fragment<matrix_b, m, n, k, T, LayoutB>& b,
                                const fragment<accumulator, m, n, k, C>& c, bool saturate = false) {
  if constexpr (std::is_same_v<D, int>) {
    if (saturate) return __warpsim::multiply_fragments(d, a, b, c, __warpsim::Saturating());
  }
  __warpsim::multiply_fragments(d, a, b, c, __warpsim::Plain());
}

template <class Sum, class A, class B>
WARPSIM_INTRINSIC void bmma_sync(
    Sum& d, const A& a, const B& b, const Sum& c,
    experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
    experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (operation == experimental::bmmaBitOpAND)
    return __warpsim::multiply_fragments(d, a, b, c, __warpsim::BitAnd());
  __warpsim::multiply_fragments(d, a, b, c, __warpsim::BitXor());
}

}  // namespace nvcuda::wmma

#endif
