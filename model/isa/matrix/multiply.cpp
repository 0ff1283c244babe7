#include "isa/matrix/multiply.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "isa/eight_bits.h"
#include "isa/float_arithmetic.h"
#include "isa/matrix/dot_products.h"
#include "isa/matrix/quad_pairs.h"
#include "isa/matrix/tiles.h"

namespace warpsim {
namespace {

/// Below the largest exponent of a sum's terms.
constexpr int kKeptBits = 25;
constexpr int kKeptBitsOfEightBitFloats = 13;
constexpr uint32_t kMostRows = 16;
/// Of a row of A or a column of B.
constexpr uint32_t kMostLineBytes = 128;

/// The matrices of one product, as rows of A and strips of B and C.
class Fragments {
 public:
  Fragments(const MatrixProduct& product, const Operands& operands)
      : product_(product), c_(operands.sources[0]), d_(operands.destinations[0]) {
    const Row* a = c_ + product.sum_words(product.c);
    const Row* b = a + product.a_words();
    metadata_ = b + product.b_words();
    counts_c_ = !product.of_warpgroup || metadata_[product.sparse ? 1 : 0][0] != 0;
    a_ = product.a_in_shared ? operands.tiles->a.data()
                             : lay_out(a, product.m, product.a_bytes(), own_a_);
    b_ = product.of_warpgroup ? operands.tiles->b.data()
                              : lay_out(b, product.n, product.b_bytes(), own_b_);
  }

  /// Single bits go 32 at a time, and two 4-bit values together.
  [[nodiscard]] uint32_t field_bytes() const {
    return product_.a == Element::kB1 ? 4 : std::max(bits_of(product_.a) / 8, 1U);
  }
  [[nodiscard]] uint32_t terms() const { return product_.a_bytes() / field_bytes(); }
  [[nodiscard]] uint32_t depth() const { return product_.b_bytes() / field_bytes(); }

  [[nodiscard]] uint64_t a_at(uint32_t row, uint32_t term) const {
    return field_at(a_ + size_t{row} * product_.a_bytes(), term);
  }
  [[nodiscard]] uint64_t b_at(uint32_t depth, uint32_t column) const {
    return field_at(b_ + size_t{column} * product_.b_bytes(), depth);
  }

  /// The row of B that a stored value of A meets. A sparse A keeps two of each four 8- or 16-bit
  /// units, and each has two bits of metadata that say which it is.
  [[nodiscard]] uint32_t depth_of(uint32_t row, uint32_t term) const {
    if (!product_.sparse) return term;
    const bool bytes = field_bytes() == 1;
    const uint32_t units_each = field_bytes() == 4 ? 2 : 1;
    const uint32_t unit = term * units_each;
    const uint32_t lanes = product_.a_bytes() / (bytes ? 8 : 16);
    const uint32_t lane =
        row % 8 * 4 + product_.selector * lanes + (bytes ? unit / 16 * 2 + row / 8 : unit / 8);
    const uint32_t place =
        (*metadata_)[lane] >> (bytes ? unit % 16 * 2 : row / 8 * 16 + unit % 8 * 2) & 3;
    return (unit / 2 * 4 + place) / units_each;
  }

  [[nodiscard]] StripRow c_at(uint32_t row, uint32_t strip, uint32_t word = 0) const {
    StripRow sums{};
    if (!counts_c_) return sums;
    for_each_sum(product_.c, row, strip, word, [&](uint32_t column, uint32_t reg, uint32_t lane) {
      sums[column] =
          product_.c == Element::kF16 ? c_[reg][lane] >> column % 2 * 16 & 0xffff : c_[reg][lane];
    });
    return sums;
  }

  void set_d(uint32_t row, uint32_t strip, const StripRow& sums, uint32_t word = 0) const {
    for_each_sum(product_.d, row, strip, word, [&](uint32_t column, uint32_t reg, uint32_t lane) {
      d_[reg][lane] =
          product_.d == Element::kF16 ? sums[column & 6] | sums[column | 1] << 16 : sums[column];
    });
  }

 private:
  using Lines = std::array<uint8_t, size_t{kMostRows} * kMostLineBytes>;

  /// Four lanes share a line, and a register holds a field or a word for each of them.
  const uint8_t* lay_out(const Row* words, uint32_t lines, uint32_t line_bytes, Lines& to) const {
    const uint32_t words_each = field_bytes() == 8 ? 2 : 1;
    for (uint32_t word = 0; word < size_t{lines} * line_bytes / sizeof(Row); ++word) {
      const uint32_t value = word / words_each;
      for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
        const size_t line = value % (lines / 8) * 8 + lane / 4;
        const size_t place = (value / (lines / 8) * 4 + lane % 4) * words_each + word % words_each;
        std::memcpy(&to[line * line_bytes + place * kWordBytes], &words[word][lane], kWordBytes);
      }
    }
    return to.data();
  }

  [[nodiscard]] uint64_t field_at(const uint8_t* line, size_t index) const {
    const auto read = [line, index](auto field) -> uint64_t {
      std::memcpy(&field, line + index * sizeof field, sizeof field);
      return field;
    };
    if (field_bytes() <= 2) return field_bytes() == 2 ? read(uint16_t{}) : read(uint8_t{});
    return field_bytes() == 4 ? read(uint32_t{}) : read(uint64_t{});
  }

  template <class Visit>
  void for_each_sum(Element sum, uint32_t row, uint32_t strip, uint32_t word, Visit visit) const {
    for (uint32_t column = 0; column < kStripColumns; ++column) {
      const uint32_t index = strip * product_.m / 4 + row / 8 * 2 + column % 2;
      visit(column, index * bits_of(sum) / 32 + word, row % 8 * 4 + column / 2);
    }
  }

  const MatrixProduct& product_;
  const Row* c_;
  Row* d_;
  const Row* metadata_ = nullptr;
  bool counts_c_ = true;
  const uint8_t* a_ = nullptr;
  const uint8_t* b_ = nullptr;
  Lines own_a_;
  Lines own_b_;
};

void multiply_doubles(const Operation& operation, const MatrixProduct& product,
                      const Fragments& fragments) {
  const Operation fused{Opcode::kMultiplyAdd, Type::kF64, Type::kF64, operation.rounding};
  const auto multiply_add = [&fused](uint64_t a, uint64_t b, uint64_t c) {
    const double usual =
        std::fma(std::bit_cast<double>(a), std::bit_cast<double>(b), std::bit_cast<double>(c));
    return fused.rounding == Rounding::kNearestEven && !std::isnan(usual)
               ? std::bit_cast<uint64_t>(usual)
               : float_arithmetic(fused, a, b, c);
  };
  for (uint32_t row = 0; row < product.m; ++row) {
    StripRow low = fragments.c_at(row, 0, 0);
    StripRow high = fragments.c_at(row, 0, 1);
    for (uint32_t column = 0; column < kStripColumns; ++column) {
      uint64_t total = join_words(low[column], high[column]);
      for (uint32_t k = 0; k < product.k; ++k)
        total = multiply_add(fragments.a_at(row, k), fragments.b_at(k, column), total);
      low[column] = low_word(total);
      high[column] = high_word(total);
    }
    fragments.set_d(row, 0, low, 0);
    fragments.set_d(row, 0, high, 1);
  }
}

/// Of one byte of each, or for single bits of one word.
int32_t integer_term(const MatrixProduct& product, uint32_t a, uint32_t b) {
  if (product.a == Element::kB1) return std::popcount(product.exclusive ? a ^ b : a & b);
  const uint32_t width = bits_of(product.a);
  const auto value = [width](Element element, uint32_t bits) {
    const uint32_t sign =
        element == Element::kS8 || element == Element::kS4 ? 1U << (width - 1) : 0;
    return static_cast<int32_t>(((bits & first_lanes(width)) ^ sign) - sign);
  };
  const int32_t lower = value(product.a, a) * value(product.b, b);
  return width == 8 ? lower : lower + value(product.a, a >> 4) * value(product.b, b >> 4);
}

std::span<StripRow> read_strip(const Fragments& fragments, uint32_t strip,
                               std::array<StripRow, kMostDepth>& rows) {
  for (uint32_t depth = 0; depth < fragments.depth(); ++depth) {
    for (uint32_t column = 0; column < kStripColumns; ++column)
      rows[depth][column] = low_word(fragments.b_at(depth, strip * kStripColumns + column));
  }
  return std::span(rows).first(fragments.depth());
}

WARPSIM_VECTORISED void multiply_integers(const MatrixProduct product, const Fragments& fragments) {
  using Limits = std::numeric_limits<int32_t>;
  std::array<StripRow, kMostDepth> b;
  for (uint32_t strip = 0; strip < product.n / kStripColumns; ++strip) {
    read_strip(fragments, strip, b);
    for (uint32_t row = 0; row < product.m; ++row) {
      std::array<int32_t, kStripColumns> totals{};
      for (uint32_t term = 0; term < fragments.terms(); ++term) {
        const uint32_t a = low_word(fragments.a_at(row, term));
        const StripRow& met = b[fragments.depth_of(row, term)];
        for (uint32_t column = 0; column < kStripColumns; ++column)
          totals[column] += integer_term(product, a, met[column]);
      }
      StripRow sums = fragments.c_at(row, strip);
      for (uint32_t column = 0; column < kStripColumns; ++column) {
        const int64_t exact = int64_t{static_cast<int32_t>(sums[column])} + totals[column];
        sums[column] = static_cast<uint32_t>(
            product.saturates ? std::clamp<int64_t>(exact, Limits::min(), Limits::max()) : exact);
      }
      fragments.set_d(row, strip, sums);
    }
  }
}

/// ptxas makes an mma on 8-bit floats of passes on f16, and adds C afterwards.
bool is_widened(const MatrixProduct& product) {
  return is_eight_bit_float(product.a) && !product.of_warpgroup;
}

RowOfA read_row(const MatrixProduct& product, const Fragments& fragments, uint32_t row,
                uint32_t pass) {
  RowOfA a;
  std::array<uint32_t, kMostTerms> bits;
  size_t count = 0;
  const uint32_t sign = product.negated ? 1U << (bits_of(product.a) - 1) : 0;
  for (uint32_t term = 0; term < fragments.terms(); ++term) {
    if (is_widened(product) && term / 2 % 2 != pass) continue;
    const uint32_t stored = low_word(fragments.a_at(row, term)) ^ sign;
    a.depths[count] = static_cast<uint8_t>(fragments.depth_of(row, term));
    bits[count++] = is_widened(product) ? from_eight_bits(product.a, stored) : stored;
  }
  a.take(is_widened(product) ? Element::kF16 : product.a, std::span(bits).first(count));
  return a;
}

void convert_sums(StripRow& sums, Element from, Element to) {
  const auto format = [](Element sum) {
    return format_of(sum == Element::kF16 ? Type::kF16 : Type::kF32);
  };
  if (from == to) return;
  for (uint32_t& bits : sums)
    bits = low_word(encode(format(to), decode(format(from), bits), Rounding::kNearestEven, false));
}

void add_in_two_passes(const std::array<RowOfA, 2>& a, const StripOfB& b, Element sum,
                       StripRow& sums) {
  StripRow products{};
  for (const RowOfA& pass : a) add_dot_products(pass, b, sum, kKeptBits, products);
  const Operation add{Opcode::kAdd, sum == Element::kF16 ? Type::kF16 : Type::kF32};
  for (uint32_t column = 0; column < kStripColumns; ++column)
    sums[column] = low_word(float_arithmetic(add, products[column], sums[column], 0));
}

[[gnu::flatten]] void multiply_floats(const MatrixProduct product, const Fragments& fragments) {
  const bool widened = is_widened(product);
  const uint32_t passes = widened ? 2 : 1;
  const Element sum = product.c == product.d ? product.d : Element::kF32;
  const int kept_bits =
      is_eight_bit_float(product.a) && !widened ? kKeptBitsOfEightBitFloats : kKeptBits;
  std::array<std::array<RowOfA, 2>, kMostRows> a;
  for (uint32_t row = 0; row < product.m; ++row) {
    for (uint32_t pass = 0; pass < passes; ++pass)
      a[row][pass] = read_row(product, fragments, row, pass);
  }

  std::array<StripRow, kMostDepth> stored;
  StripOfB b;
  for (uint32_t strip = 0; strip < product.n / kStripColumns; ++strip) {
    const std::span<StripRow> rows = read_strip(fragments, strip, stored);
    for (StripRow& row : widened ? rows : rows.first(0)) {
      for (uint32_t& bits : row) bits = from_eight_bits(product.b, bits);
    }
    b.take(widened ? Element::kF16 : product.b, rows);
    for (uint32_t row = 0; row < product.m; ++row) {
      StripRow sums = fragments.c_at(row, strip);
      convert_sums(sums, product.c, sum);
      widened ? add_in_two_passes(a[row], b, sum, sums)
              : add_dot_products(a[row][0], b, sum, kept_bits, sums);
      convert_sums(sums, sum, product.d);
      fragments.set_d(row, strip, sums);
    }
  }
}

}  // namespace

void multiply_matrices(const Instruction& instruction, const Operands& operands) {
  const MatrixProduct& product = instruction.product;
  if (product.by_quad_pairs()) {
    multiply_by_quad_pairs(product, operands.sources[0], operands.destinations[0]);
    return;
  }
  const Fragments fragments(product, operands);
  if (product.d == Element::kF64) {
    multiply_doubles(instruction.operation, product, fragments);
  } else if (product.d == Element::kS32) {
    multiply_integers(product, fragments);
  } else {
    multiply_floats(product, fragments);
  }
}

}  // namespace warpsim
