#pragma once

#include <mma.h>

#include <algorithm>
#include <climits>
#include <type_traits>

#include "tools.h"

namespace wmma = nvcuda::wmma;
namespace packed = wmma::experimental::precision;
using wmma::col_major;
using wmma::row_major;

/// Every matrix has lines of this many elements, and this many of them.
constexpr int kStride = 128;
constexpr int kLines = 32;

template <class Layout>
int place_of(int row, int column) {
  return std::is_same_v<Layout, row_major> ? row * kStride + column : column * kStride + row;
}

/// D, by columns, is C, by rows, plus A B. It is tripled through its fragment.
template <int m, int n, int k, class T, class Stored, class D, class C, class A, class B>
__global__ void product(const Stored* a, const Stored* b, const C* c, D* d) {
  wmma::fragment<wmma::matrix_a, m, n, k, T, A> left;
  wmma::fragment<wmma::matrix_b, m, n, k, T, B> right;
  wmma::fragment<wmma::accumulator, m, n, k, C> addend;
  wmma::fragment<wmma::accumulator, m, n, k, D> sum;
  wmma::load_matrix_sync(left, a, kStride);
  wmma::load_matrix_sync(right, b, kStride);
  wmma::load_matrix_sync(addend, c, kStride, wmma::mem_row_major);
  wmma::mma_sync(sum, left, right, addend);
  for (int i = 0; i < sum.num_elements; ++i) sum.x[i] *= D(3);
  wmma::store_matrix_sync(d, sum, kStride, wmma::mem_col_major);
}

/// Small integers, whose sums are exact in every type.
template <class T>
T* small_numbers(unsigned seed) {
  T* numbers = managed<T>(kLines * kStride);
  for (int i = 0; i < kLines * kStride; ++i) {
    seed = seed * 1664525 + 1013904223;
    numbers[i] = T(static_cast<int>(seed >> 29) - (std::is_unsigned_v<T> ? 0 : 3));
  }
  return numbers;
}

template <int m, int n, int k, class T, class D, class A, class B, class C = D, class Stored = T>
void multiply(const char* name) {
  const Stored* a = small_numbers<Stored>(1);
  const Stored* b = small_numbers<Stored>(2);
  const C* c = small_numbers<C>(3);
  D* d = managed<D>(kLines * kStride);
  product<m, n, k, T, Stored, D, C, A, B><<<1, 32>>>(a, b, c, d);
  printf("%dx%dx%d ", m, n, k);
  count_wrong(name, m * n, [=](int i) {
    auto sum = static_cast<float>(c[place_of<row_major>(i / n, i % n)]);
    for (int step = 0; step < k; ++step)
      sum += static_cast<float>(a[place_of<A>(i / n, step)]) *
             static_cast<float>(b[place_of<B>(step, i % n)]);
    return static_cast<float>(d[place_of<col_major>(i / n, i % n)]) == 3 * sum;
  });
}

template <int m, int n, class A, class B>
void multiply_at_depth_16() {
  multiply<m, n, 16, half, float, A, B>("f16 to f32");
  multiply<m, n, 16, half, half, B, A>("f16 to f16");
  multiply<m, n, 16, nv_bfloat16, float, A, A>("bf16");
  multiply<m, n, 16, signed char, int, B, B>("s8");
  multiply<m, n, 16, unsigned char, int, A, B>("u8");
}

/// Of elements below a byte: A from memory, B all `value`, and sums that start from `first`.
template <int k, class T>
__global__ void packed_product(const void* a, int value, int first, bool other_way, int* d) {
  wmma::fragment<wmma::matrix_a, 8, 8, k, T, row_major> left;
  wmma::fragment<wmma::matrix_b, 8, 8, k, T, col_major> right;
  wmma::fragment<wmma::accumulator, 8, 8, k, int> sum;
  wmma::load_matrix_sync(left, a, k);
  wmma::fill_fragment(right, value);
  wmma::fill_fragment(sum, first);
  if constexpr (k == 32) {
    wmma::mma_sync(sum, left, right, sum, other_way);
  } else {
    namespace bits = wmma::experimental;
    wmma::bmma_sync(sum, left, right, sum, other_way ? bits::bmmaBitOpAND : bits::bmmaBitOpXOR);
  }
  wmma::store_matrix_sync(d, sum, 8, wmma::mem_row_major);
}

inline void multiply_packed() {
  auto* a = managed<unsigned char>(128);
  int* d = managed<int>(64);
  memset(a, 0xf3, 128);
  const auto expect = [d](const char* name, int sum) {
    count_wrong(name, 64, [=](int i) { return d[i] == sum; });
  };
  packed_product<32, packed::s4><<<1, 32>>>(a, -2, 5, false, d);
  expect("s4", 5 + 16 * (3 - 1) * -2);
  packed_product<32, packed::u4><<<1, 32>>>(a, 9, 5, false, d);
  expect("u4", 5 + 16 * (3 + 15) * 9);
  packed_product<32, packed::u4><<<1, 32>>>(a, 9, INT_MAX - 5, true, d);
  expect("u4, saturating", INT_MAX);
  packed_product<128, packed::b1><<<1, 32>>>(a, 1, 5, false, d);
  expect("b1, xor", 5 + 16 * 2);
  packed_product<128, packed::b1><<<1, 32>>>(a, 1, 5, true, d);
  expect("b1, and", 5 + 16 * 6);
}

inline void multiply_fragments() {
  multiply_at_depth_16<16, 16, row_major, col_major>();
  multiply_at_depth_16<32, 8, col_major, row_major>();
  multiply_at_depth_16<8, 32, row_major, col_major>();
  multiply<16, 16, 16, half, float, row_major, row_major, half>("f16 and f16 to f32");
  multiply<16, 16, 16, half, half, col_major, col_major, float>("f16 and f32 to f16");
  multiply<16, 16, 8, wmma::precision::tf32, float, col_major, row_major, float, float>("tf32");
  multiply<8, 8, 4, double, double, row_major, row_major>("f64");
  multiply_packed();
}
