#include <algorithm>

#include "check/kernel/taints.h"
#include "execution/operands.h"
#include "isa/matrix/multiply.h"
#include "isa/matrix/tiles.h"

namespace warpsim {

// A row of A or a column of B spoils only its own row or column of the result, and a partial tile's
// are never stored. To find them, the product is run with all bits set in the undefined elements.
// That is a NaN in every float, and no zero in an integer.

namespace {

uint32_t in_whole_elements(uint32_t bits, Element element) {
  const uint32_t width = std::min(bits_of(element), 32U);
  uint32_t whole = 0;
  for (uint32_t first = 0; first < 32; first += width) {
    const uint32_t mask = first_lanes(width) << first;
    whole |= (bits & mask) != 0 ? mask : 0;
  }
  return whole;
}

Row in_whole_elements(const Row& row, Element element) {
  Row bits = row;
  for (uint32_t& word : bits) word = in_whole_elements(word, element);
  return bits;
}

}  // namespace

void Taints::follow_product(const WarpStep& step, const MatrixTiles* tiles,
                            const TaintOrigin* tiles_origin) {
  const Instruction& instruction = step.instruction;
  const MatrixProduct& product = instruction.product;
  const auto first_tainted = std::ranges::find_if(
      instruction.sources(), [this](Operand source) { return lanes_of(source) != 0; });
  const bool in_registers = first_tainted != instruction.sources().end();
  if ((!in_registers && tiles == nullptr) || product.a == Element::kB1) return clear_results(step);
  TaintOrigin origin =
      in_registers ? of(*first_tainted, lowest(lanes_of(*first_tainted))).origin : *tiles_origin;
  origin.computed = true;

  // An integer needs something to be multiplied by, so A and B each have a turn.
  const std::vector<Row> by_a = probe_product(step, tiles, true);
  const std::vector<Row> by_b = probe_product(step, tiles, false);
  // Only a sign is left of a zero.
  const uint32_t signs = product.d == Element::kF16 ? 0x80008000 : 0x80000000;
  for (size_t word = 0; word < by_a.size(); ++word) {
    for (const uint32_t lane : Bits(step.lanes)) {
      const uint32_t reached = (by_a[word][lane] | by_b[word][lane]) & ~signs;
      set(instruction.destination_slots[word], lane,
          {in_whole_elements(reached, product.d), origin});
    }
  }
}

std::vector<Row> Taints::probe_product(const WarpStep& step, const MatrixTiles* tiles,
                                       bool of_a) const {
  const Instruction& instruction = step.instruction;
  const MatrixProduct& product = instruction.product;
  const size_t a_first = product.sum_words(product.c);
  const size_t b_first = a_first + product.a_words();
  const uint8_t filler = product.d == Element::kS32 ? UINT8_MAX : 0;
  std::vector<Row> rows(step.operands.sources[0],
                        step.operands.sources[0] + instruction.source_count);
  rows.resize(rows.size() + instruction.destination_count);
  for (size_t slot = 0; slot < b_first + product.b_words(); ++slot) {
    const bool probed = slot < a_first || (slot < b_first) == of_a;
    rows[slot].fill(filler * 0x01010101U);
    if (probed)
      rows[slot] =
          in_whole_elements(bits_of_source(step, slot), slot < a_first ? product.c : product.a);
  }
  const auto probe_tiles =
      tiles != nullptr ? std::make_unique<MatrixTiles>(*tiles) : std::make_unique<MatrixTiles>();
  of_a ? probe_tiles->b.fill(filler) : probe_tiles->a.fill(filler);
  Operands operands;
  bind_gathered(instruction, rows.data(), operands);
  operands.tiles = probe_tiles.get();
  multiply_matrices(instruction, operands);
  return {rows.begin() + instruction.source_count, rows.end()};
}

}  // namespace warpsim
