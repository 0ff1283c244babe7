#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warpsim {

/// The types of a matrix.
enum class Element : uint8_t {
  kF16,
  kBf16,
  kTf32,
  kE4m3,
  kE5m2,
  kS8,
  kU8,
  kS4,
  kU4,
  kB1,
  kF32,
  kS32,
  kF64
};

struct ElementInfo {
  std::string_view name;
  uint32_t bits;
};
inline constexpr auto kElements = std::to_array<ElementInfo>({{"f16", 16},
                                                              {"bf16", 16},
                                                              {"tf32", 32},
                                                              {"e4m3", 8},
                                                              {"e5m2", 8},
                                                              {"s8", 8},
                                                              {"u8", 8},
                                                              {"s4", 4},
                                                              {"u4", 4},
                                                              {"b1", 1},
                                                              {"f32", 32},
                                                              {"s32", 32},
                                                              {"f64", 64}});

constexpr uint32_t bits_of(Element element) { return kElements[static_cast<size_t>(element)].bits; }
constexpr bool is_eight_bit_float(Element element) {
  return element == Element::kE4m3 || element == Element::kE5m2;
}

/// D = A B + C, as far as one warp has a part in it. The sources are C; A and B, each as registers
/// or as the two words of a descriptor; the metadata of a sparse A; and for a warpgroup whether C
/// counts.
struct MatrixProduct {
  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  Element a{};
  Element b{};
  Element c{};
  Element d{};
  bool of_warpgroup = false;
  bool a_in_shared = false;
  /// It lies with m, or n, varying fastest.
  bool a_transposed = false;
  bool b_transposed = false;
  bool sparse = false;
  /// Which lanes of each four have the metadata.
  uint8_t selector = 0;
  bool negated = false;
  bool saturates = false;
  /// Single bits are multiplied by xor rather than and.
  bool exclusive = false;
  /// Tells the kernel's wgmma apart.
  uint16_t tag = 0;

  /// Volta's form, in which each eight lanes make a product of their own.
  [[nodiscard]] bool by_quad_pairs() const { return m == 8 && a == Element::kF16; }
  [[nodiscard]] uint32_t products() const { return by_quad_pairs() ? 4 : 1; }
  /// Not counting the zeros of a sparse A.
  [[nodiscard]] uint32_t multiplies() const { return products() * m * n * k / (sparse ? 2 : 1); }
  /// Of a row of A as it is stored, and of a column of B.
  [[nodiscard]] uint32_t a_bytes() const { return b_bytes() / (sparse ? 2 : 1); }
  [[nodiscard]] uint32_t b_bytes() const { return k * bits_of(a) / 8; }
  // The sources or destinations that each matrix takes.
  [[nodiscard]] uint32_t a_words() const {
    return a_in_shared ? 2 : products() * m * a_bytes() / 128;
  }
  [[nodiscard]] uint32_t b_words() const {
    return of_warpgroup ? 2 : products() * n * b_bytes() / 128;
  }
  [[nodiscard]] uint32_t sum_words(Element sum) const {
    return products() * m * n * bits_of(sum) / 1024;
  }
};

}  // namespace warpsim
