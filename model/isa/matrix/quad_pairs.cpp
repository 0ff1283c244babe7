#include "isa/matrix/quad_pairs.h"

#include <utility>

#include "isa/soft_float.h"

namespace warpsim {
namespace {

constexpr FloatFormat kQuadHalf = format_of(Type::kF16);
constexpr FloatFormat kQuadSingle = format_of(Type::kF32);

/// Lanes 4q to 4q + 3 and the four that are 16 further on make product q. This is its `member`.
uint32_t lane_beside(uint32_t lane, uint32_t member) {
  return (lane & 12) + member % 4 + member / 4 * 16;
}

Real half_at(const Row* rows, uint32_t lane, uint32_t index) {
  return decode(kQuadHalf, rows[index / 2][lane] >> index % 2 * 16 & 0xffff);
}

/// A member has a row of A or a column of B. Transposed, it has four of them at one k.
Real factor_at(const Row* rows, bool transposed, uint32_t lane, uint32_t line, uint32_t k) {
  return transposed ? half_at(rows, lane_beside(lane, line / 4 * 4 + k), line % 4)
                    : half_at(rows, lane_beside(lane, line), k);
}

/// The row and column of a member's sum. For f32 the same rule leads back again.
std::pair<uint32_t, uint32_t> place_of_sum(Element sum, uint32_t member, uint32_t index) {
  if (sum == Element::kF16) return {member, index};
  return {(member & 5) | (index & 2), (index & 5) | (member & 2)};
}

Real in_single(const Real& value) {
  return decode(kQuadSingle, encode(kQuadSingle, value, Rounding::kNearestEven, false));
}

}  // namespace

void multiply_by_quad_pairs(const MatrixProduct& shape, const Row* sources, Row* results) {
  const Row* a = sources + shape.sum_words(shape.c);
  const Row* b = a + shape.a_words();
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
    for (uint32_t index = 0; index < 8; ++index) {
      const auto [row, column] = place_of_sum(shape.d, lane % 4 + lane / 16 * 4, index);
      Real total;
      for (uint32_t k = 0; k < 4; ++k) {
        const Real term = product(factor_at(a, shape.a_transposed, lane, row, k),
                                  factor_at(b, shape.b_transposed, lane, column, k));
        total = in_single(sum(total, term, Rounding::kNearestEven));
      }
      const Real c = shape.c == Element::kF16 ? half_at(sources, lane_beside(lane, row), column)
                                              : decode(kQuadSingle, sources[index][lane]);
      total = in_single(sum(total, c, Rounding::kNearestEven));
      const bool narrow = shape.d == Element::kF16;
      const uint32_t bits =
          low_word(encode(narrow ? kQuadHalf : kQuadSingle, total, Rounding::kNearestEven, false));
      uint32_t& word = results[narrow ? index / 2 : index][lane];
      word = narrow && index % 2 == 1 ? word | bits << 16 : bits;
    }
  }
}

}  // namespace warpsim
