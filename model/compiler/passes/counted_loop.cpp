#include "compiler/passes/counted_loop.h"

#include <map>

namespace warpsim {
namespace {

/// So that a few steps stay far from overflow.
constexpr int32_t kLongestStep = 1 << 24;

bool works_on_words(const Operation& operation) {
  return (operation.type == Type::kU32 || operation.type == Type::kS32) && operation.modifiers == 0;
}

/// Follows a trip round the loop, knowing some values as sums.
class Sums {
 public:
  /// A register as it was at the start of the trip, plus what does not change.
  struct Sum {
    uint32_t start = 0;
    std::optional<Operand> addend;
    uint32_t offset = 0;
  };

  Sums(const BasicBlock& block, const UniformPool& uniforms) : uniforms_(uniforms) {
    for (const Node& node : block) {
      for (const uint32_t reg : node.destinations()) values_[reg] = Sum{reg, {}, 0};
    }
  }

  [[nodiscard]] bool is_invariant(Operand operand) const {
    return operand.uniform || !values_.contains(operand.index);
  }
  [[nodiscard]] std::optional<Sum> of(Operand operand) const {
    return is_invariant(operand) ? std::nullopt : values_.at(operand.index);
  }

  void pass(const Node& node) {
    const std::optional<Sum> result = result_of(node);
    for (const uint32_t reg : node.destinations()) values_[reg] = result;
  }

 private:
  [[nodiscard]] std::optional<Sum> result_of(const Node& node) const {
    if (node.guard != Guard::kAlways || !works_on_words(node.operation)) return std::nullopt;
    if (node.is_move()) return of(node.source_slots[0]);
    if (node.operation.opcode != Opcode::kAdd) return std::nullopt;
    const size_t changing = is_invariant(node.source_slots[0]) ? 1 : 0;
    const Operand other = node.source_slots[1 - changing];
    std::optional<Sum> sum = of(node.source_slots[changing]);
    if (!sum || !is_invariant(other)) return std::nullopt;
    if (const std::optional<uint32_t> literal = uniforms_.literal_value(other)) {
      sum->offset += *literal;
    } else if (std::exchange(sum->addend, other)) {
      return std::nullopt;
    }
    return sum;
  }

  const UniformPool& uniforms_;
  /// For each register that the loop writes.
  std::map<uint32_t, std::optional<Sum>> values_;
};

/// The relations of the tested value to the bound on which the loop goes round.
uint32_t relations_to_go_on(const CountedLoop& loop, Guard guard) {
  uint32_t relations = loop.test.operation.variant;
  if (guard == Guard::kIfFalse) relations = ~relations;
  if (loop.tested_slot == 0) return relations & (kLess | kEqual | kGreater);
  return (relations & kEqual) | ((relations & kLess) != 0 ? uint32_t{kGreater} : 0) |
         ((relations & kGreater) != 0 ? uint32_t{kLess} : 0);
}

}  // namespace

std::optional<CountedLoop> analyse_loop(const BasicBlock& block, const UniformPool& uniforms) {
  const Node& branch = block.back();
  const auto test = std::find_if(block.rbegin(), block.rend(), [&](const Node& node) {
    return node.writes(branch.guard_register);
  });
  if (test == block.rend() || test->operation.opcode != Opcode::kCompare ||
      test->guard != Guard::kAlways || !works_on_words(test->operation))
    return std::nullopt;

  Sums sums(block, uniforms);
  const size_t slot = sums.is_invariant(test->source_slots[0]) ? 1 : 0;
  const Operand value = test->source_slots[slot];
  const Operand bound = test->source_slots[1 - slot];
  std::optional<Sums::Sum> tested;
  for (const Node& node : block) {
    if (&node == &*test) tested = sums.of(value);
    if (&node >= &*test && node.writes(value.index)) return std::nullopt;
    sums.pass(node);
  }
  if (!tested || !sums.is_invariant(bound)) return std::nullopt;
  const std::optional<Sums::Sum> next = sums.of({tested->start});
  if (!next || next->start != tested->start || next->addend) return std::nullopt;

  CountedLoop loop{
      tested->start, tested->addend,       tested->offset, static_cast<int32_t>(next->offset),
      bound,         test->operation.type, false,          *test,
      slot};
  const uint32_t relations = relations_to_go_on(loop, branch.guard);
  if (loop.step == 0 || loop.step > kLongestStep || loop.step < -kLongestStep ||
      (relations & (loop.step > 0 ? kLess : kGreater)) == 0)
    return std::nullopt;
  // Counters that run up to zero are negative.
  if (relations == (kLess | kGreater)) loop.type = Type::kS32;
  loop.strict = (relations & kEqual) == 0;
  return loop;
}

}  // namespace warpsim
